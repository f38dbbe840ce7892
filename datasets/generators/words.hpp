// Generated texts of made-up words. A larger size continues the same text.
#pragma once

#include "harness/api/problem.hpp"

namespace tally::datasets {

inline constexpr u32 standard_vocabulary = 50'000;

// Words of lower-case letters, drawn by Zipf's law, with frequent words the shortest. A space or a line end
// follows each. The seed changes which words are drawn, and not the vocabulary.
Span<u8> prose(Storage& storage, u64 size, u32 vocabulary = standard_vocabulary, u64 seed = 1);

// A web server's log in the Common Log Format, at about 100 requests a second. Hosts and pages are drawn by
// Zipf's law, and a path has about 40 bytes. The seed changes which are drawn.
Span<u8> access_log(Storage& storage, u64 size, u64 seed = 1);

// Like source code, whose vocabulary never stops growing: about 10 bytes per word with its spaces, and a new
// word every 100 bytes. Half of the new words, and a tenth of all, have over 16 bytes.
Span<u8> long_tail(Storage& storage, u64 size);

// Words of 7 to 12 letters, none of them twice. Spaces replace a last word that the size cuts short, since it
// could repeat another.
Span<u8> unique_words(Storage& storage, u64 size);

}  // namespace tally::datasets

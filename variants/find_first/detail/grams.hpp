// The q-gram filter of `aligned_grams`: sixteen tests for each aligned 16 bytes of text.
//
// A gram is 4, 8 or 16 consecutive bytes. Wherever a needle of at least 2w - 1 bytes lies, it covers an
// aligned gram of w bytes, at one of w phases. So the text's aligned grams, as they are loaded, are compared
// with one gram of the needle per phase. A needle under 7 bytes is tested at every byte instead, which is
// called a width of 1.
#pragma once

#include "variants/find_first/contract.hpp"

namespace tally::find_first {

inline constexpr u32 gram_tests = 16;

struct Grams {
  u32 width = 0;
  u32 multiplier = 0;                 // at a width of 1, it shifts out the bytes past the needle's end
  u32 fingerprints[gram_tests] = {};  // what each test looks for
  int starts[gram_tests] = {};        // where that match would start, relative to the 16 bytes
};

// A 32-bit hash of a gram of `count` little-endian words.
TALLY_HOST_DEVICE constexpr u32 fingerprint_of(const u32* words, u32 count) {
  u32 fingerprint = words[0];
  for (u32 i = 1; i < count; ++i) fingerprint = fingerprint * 0x9E3779B1 + words[i];
  return fingerprint;
}

// The needle is not empty.
Grams choose_grams(Bytes needle);

}  // namespace tally::find_first

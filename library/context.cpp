// The functions of tallybench.h that make a context, and those for texts.

#include "library/context.hpp"

#include <omp.h>

using namespace tally;
using namespace tally::library;

static_assert(TALLYBENCH_LONGEST_NEEDLE == find_first::longest_needle);
static_assert(TALLYBENCH_NOT_FOUND == find_first::not_found);
static_assert(sizeof(tallybench_word) == sizeof(word_frequency::Entry) &&
              offsetof(tallybench_word, offset) == offsetof(word_frequency::Entry, offset) &&
              offsetof(tallybench_word, length) == offsetof(word_frequency::Entry, length));

tallybench_status tallybench_context_create_cpu(int threads, tallybench_context** context) {
  return guarded([&] {
    required("context", context) = nullptr;
    require_range("threads", threads, 0, TALLYBENCH_MOST_THREADS);
    *context =
        new tallybench_context{std::make_shared<Engine>(threads == 0 ? omp_get_max_threads() : threads)};
  });
}

tallybench_status tallybench_context_create_cuda(tallybench_context** context) {
  return guarded([&] {
    required("context", context) = nullptr;
    *context = new tallybench_context{open_gpu()};
  });
}

void tallybench_context_destroy(tallybench_context* context) { delete context; }

tallybench_status tallybench_byte_histogram(tallybench_context* context, const void* text, size_t bytes,
                                            uint64_t* counts, tallybench_stream stream) {
  return run(context, stream, [&](const Engine& engine) {
    const Bytes input = engine.array<const u8>("text", text, bytes);
    byte_histogram::Output output{engine.output<u64>("counts", counts, byte_histogram::byte_values)};
    context->byte_histogram.only()({input}, std::move(output), stream);
  });
}

tallybench_status tallybench_word_count(tallybench_context* context, const void* text, size_t bytes,
                                        uint64_t* words, tallybench_stream stream) {
  return run(context, stream, [&](const Engine& engine) {
    const Bytes input = engine.array<const u8>("text", text, bytes);
    word_count::Output output{engine.output<u64>("words", words, 1)};
    context->word_count.only()({input}, std::move(output), stream);
  });
}

// The list is made in the context's memory and then copied. A champion must finish a list to know its size,
// and on the GPU it asks for more letters than it ends up with, so the caller's arrays could not serve.
tallybench_status tallybench_word_frequency(tallybench_context* context, const void* text, size_t bytes,
                                            tallybench_word* words, size_t word_room, char* letters,
                                            size_t letter_room, tallybench_list_size* size,
                                            tallybench_stream stream) {
  return run(context, stream, [&](Engine& engine) {
    required("size", size) = {};
    const Bytes input = engine.array<const u8>("text", text, bytes);
    checked_array<tallybench_word>("words", words, word_room);
    checked_array<char>("letters", letters, letter_room);
    engine.refuse_capture("word frequency");
    auto& champion = context->word_frequency;
    word_frequency::Output& list = champion.output();
    if (!champion.ready()) {
      Resources resources = engine.resources(engine.space());
      list = word_frequency::Contract::make_output({}, any_length, resources);
      champion.construct({});
    }
    // Otherwise growing would copy the last list.
    list.entries.use(0);
    list.letters.use(0);
    champion({input}, stream);

    *size = {list.entries.size(), list.letters.size()};
    if (size->words > word_room || size->letters > letter_room) {
      throw Failure(TALLYBENCH_TOO_SMALL, "the list needs room for " + std::to_string(size->words) +
                                              " words and " + std::to_string(size->letters) + " letters");
    }
    engine.queue_copy(words, list.entries.bytes(), stream);
    engine.queue_copy(letters, list.letters.bytes(), stream);
  });
}

tallybench_status tallybench_find_first(tallybench_context* context, const void* text, size_t bytes,
                                        const void* needle, size_t needle_bytes, uint64_t* offset,
                                        tallybench_stream stream) {
  return run(context, stream, [&](const Engine& engine) {
    require_range("needle_bytes", needle_bytes, 0, TALLYBENCH_LONGEST_NEEDLE);
    const Bytes wanted = checked_array<const u8>("needle", needle, needle_bytes);
    const Bytes input = engine.array<const u8>("text", text, bytes);
    find_first::Output output{engine.output<u64>("offset", offset, 1)};
    const auto setup_of = [](Bytes kept) { return find_first::Setup{kept}; };
    context->find_first.find(wanted, any_length, setup_of)({input}, std::move(output), stream);
  });
}

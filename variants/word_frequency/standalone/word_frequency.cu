// Counts every distinct word of a UTF-8 text in a GPU hash table, with open addressing and linear probing.
// A word of up to 8 bytes is its own key, so one atomicCAS inserts it. A longer word's key is the position of
// its first copy, and its bytes are compared in the text. Each block counts the short words that it meets
// first in shared memory (privatization), which keeps most frequent words away from the global atomics.
//
// Run it:  nvcc word_frequency.cu && ./a.out      To use it in your program, define NO_MAIN.
// Limits:  any size, alignment and word length. Words are separated by Unicode's White_Space.
//          The caller sizes the table and the list, and calls again if they were too small.
//          Giant words are slow, and so is a text that mostly repeats a few words of over 8 bytes.

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

#define RETURN_IF_ERROR(call) \
  if (const cudaError_t error = (call); error != cudaSuccess) return error

namespace vocabulary {

using u64 = unsigned long long;  // the type that CUDA's 64-bit atomics take
constexpr unsigned block_threads = 1024, cache_slots = 4096;
constexpr u64 thread_bytes = 64;  // at most 64; fewer coalesce better, but leave more lanes idle
constexpr u64 ones = 0x0101010101010101, top_bits = 0x80 * ones;

// clang-format off
struct Slot { u64 key, count; };                  // key 0 marks an empty slot
struct Word { u64 key, hash, length; };
struct WordCount { u64 count, offset, length; };  // the word is letters[offset, offset + length)
struct Totals { u64 words, letters, listed; };
// clang-format on

// Points to device memory. The list is complete if totals' words and letters are within the two limits.
struct WordTable {
  u64 max_words, max_letters;  // max_words is at least 1
  Slot* slots;                 // scratch: 2 * max_words of them
  WordCount* list;             // in no order
  uint8_t* letters;
  Totals* totals;
  u64 hash_mask = ~0ULL;  // a test can clear bits to force collisions
};

struct Text {
  const uint8_t* bytes;
  u64 size;
  u64 inner = size < 24 ? 0 : size - 24;  // how many positions, from 8 on, are far from both ends

  // Outside the text there are spaces. Position -1 wraps around, so it is outside too.
  __device__ unsigned at(u64 i) const { return i < size ? __ldg(bytes + i) : ' '; }

  // The length of the white space that starts at byte i, or 0.
  __device__ unsigned space_at(u64 i) const {
    unsigned c = at(i);
    if (c < 0xC2) return c == ' ' || (c >= '\t' && c <= '\r');
    c = c << 16 | at(i + 1) << 8 | at(i + 2);
    if (c >> 8 == 0xC285 || c >> 8 == 0xC2A0) return 2;
    const bool found = c == 0xE19A80 || (c >= 0xE28080 && c <= 0xE2808A) || c == 0xE280A8 || c == 0xE280A9 ||
                       c == 0xE280AF || c == 0xE2819F || c == 0xE38080;
    return found ? 3 : 0;
  }

  // Eight bytes from any position: two aligned loads, except near the ends of the text.
  __device__ u64 load8(u64 i) const {
    if (i - 8 < inner) {
      const unsigned skew = reinterpret_cast<uintptr_t>(bytes + i) % 8;
      const u64* const aligned = reinterpret_cast<const u64*>(bytes + i - skew);
      return __ldg(aligned) >> 8 * skew | __ldg(aligned + 1) << 8 << (56 - 8 * skew);
    }
    u64 eight = 0;
#pragma unroll 1
    for (int n = 7; n >= 0; --n) eight = eight << 8 | at(i + n);
    return eight;
  }

  // SWAR: the top bit of each of the 8 bytes at i that starts a space. No sum carries into the next byte.
  __device__ u64 spaces_in(u64 eight, u64 i) const {
    const u64 x = eight & ~top_bits;
    u64 spaces = ((x + 0x77 * ones) & ~(x + 0x72 * ones)) | ~((x ^ ' ' * ones) + 0x7F * ones);
    spaces &= ~eight & top_bits;
    for (u64 leads = eight & eight << 1 & top_bits; leads != 0; leads &= leads - 1)  // 0xC0 and above
      if (space_at(i + __ffsll(static_cast<long long>(leads)) / 8 - 1)) spaces |= leads & -leads;
    return spaces;
  }

  // Up to 8 letters from byte i, padded with zeros. They are XORed with spaces, so that no letter is zero.
  __device__ u64 letters_at(u64 i) const {
    const u64 eight = load8(i), spaces = spaces_in(eight, i) >> 7;
    return (eight ^ ' ' * ones) & (spaces - 1) & ~spaces;
  }
};

__device__ u64 mix(u64 x) { return (x ^ x >> 32) * 0x9E3779B97F4A7C15; }
__device__ unsigned count_letters(u64 x) { return (71U - __clzll(static_cast<long long>(x))) / 8; }
// A long word's key has a low byte of zero, which no short word's has.
__device__ bool is_long(u64 key) { return key % 256 == 0; }
__device__ u64 position_of(u64 long_key) { return long_key / 256 - 1; }

__device__ Word read_word(Text text, u64 start) {
  u64 letters = text.letters_at(start);
  Word word{letters, mix(letters), count_letters(letters)};
  while (letters >> 56 != 0 && (letters = text.letters_at(start + word.length)) != 0)
    word = {(start + 1) * 256, mix(word.hash ^ letters), word.length + count_letters(letters)};
  return word;
}

__device__ bool same_word(Text text, Word word, u64 key) {
  if (!is_long(word.key) || !is_long(key)) return word.key == key;
  const u64 a = position_of(word.key), b = position_of(key), last = word.length - 8;
  for (u64 n = 0; n < last; n += 8)
    if (text.load8(a + n) != text.load8(b + n)) return false;
  return text.load8(a + last) == text.load8(b + last) && text.space_at(b + word.length);
}

// Stores `key` if the slot is empty, and returns what was there. A key never changes once it is set.
__device__ u64 claim(u64* slot, u64 key) {
  const u64 seen = *static_cast<volatile u64*>(slot);
  return seen != 0 ? seen : atomicCAS(slot, 0, key);
}

__device__ void add_to_table(Text text, const WordTable& table, Word word, u64 count) {
  const u64 slots = 2 * table.max_words;
  u64 i = __umul64hi(word.hash & table.hash_mask, slots);
  for (unsigned probes = 1;; ++probes, i = i + 1 < slots ? i + 1 : 0) {
    const u64 seen = claim(&table.slots[i].key, word.key);
    if (seen == 0) atomicAdd(&table.totals->words, 1);
    if (seen == 0 || same_word(text, word, seen)) break;
    // A long probe checks whether the table has overflowed, or it might never end.
    if (probes % 16 == 0 && *static_cast<volatile u64*>(&table.totals->words) > table.max_words) return;
  }
  atomicAdd(&table.slots[i].count, count);
}

__global__ void __launch_bounds__(block_threads) count_kernel(Text text, WordTable table) {
  __shared__ u64 keys[cache_slots];
  __shared__ unsigned counts[cache_slots];
  for (unsigned i = threadIdx.x; i < cache_slots; i += block_threads) keys[i] = counts[i] = 0;
  __syncthreads();
  const auto add_to_cache = [&](Word word) {
    const unsigned home = (word.hash & table.hash_mask) >> 52;
    for (unsigned n = 0; n < 2; ++n) {  // a second choice, in case a rare word took the first
      const unsigned i = (home ^ n) % cache_slots;
      if (const u64 seen = claim(&keys[i], word.key); seen != 0 && seen != word.key) continue;
      atomicAdd(&counts[i], 1);
      return true;
    }
    return false;
  };

  // A grid-stride loop over stretches of the text. A thread takes the word after each space of its stretch.
  // The stretches start at position -1, so that the first word has a space before it.
  const u64 thread = u64{blockIdx.x} * block_threads + threadIdx.x, threads = u64{gridDim.x} * block_threads;
  // The votes keep a warp's lanes in step: nothing else reconverges them after a loop with atomics in it.
  for (u64 first = thread * thread_bytes - 1; __any_sync(~0U, first + 1 < text.size);
       first += threads * thread_bytes) {
    u64 found = 0;  // bit 8j + k is for byte 8k + j
#pragma unroll 1
    for (unsigned k = 0; k < thread_bytes / 8; ++k) {
      const u64 i = first + u64{8} * k, spaces = text.spaces_in(text.load8(i), i);
      found |= (spaces & ~(spaces >> 8)) >> (7 - k);  // skips most spaces that another follows
    }
    for (; __any_sync(~0U, found != 0); found &= found - 1) {
      const unsigned bit = __ffsll(static_cast<long long>(found)) - 1;
      const u64 space = first + (bit % 8 * 8 + bit / 8);
      const Word word = found != 0 ? read_word(text, space + text.space_at(space)) : Word{};
      const bool done = word.length == 0 || (!is_long(word.key) && add_to_cache(word));
      if (!done) add_to_table(text, table, word, 1);
    }
  }
  __syncthreads();
  for (unsigned i = threadIdx.x; i < cache_slots; i += block_threads)
    if (keys[i] != 0) add_to_table(text, table, {keys[i], mix(keys[i]), count_letters(keys[i])}, counts[i]);
}

// Stream compaction, with one thread per slot.
__global__ void list_kernel(Text text, WordTable table) {
  const u64 i = u64{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i >= 2 * table.max_words || table.slots[i].key == 0 || table.totals->words > table.max_words) return;
  const auto [key, count] = table.slots[i];
  const u64 length = is_long(key) ? read_word(text, position_of(key)).length : count_letters(key);
  const u64 offset = atomicAdd(&table.totals->letters, length);
  table.list[atomicAdd(&table.totals->listed, 1)] = {count, offset, length};
  for (u64 n = 0; n < length && offset + n < table.max_letters; ++n)
    table.letters[offset + n] = is_long(key) ? text.at(position_of(key) + n) : key >> 8 * n ^ ' ';
}

// Queues all the work on `stream`. `text` is in device memory.
cudaError_t count_each_word(const uint8_t* text, u64 size, const WordTable& table, cudaStream_t stream) {
  int device = 0, sms = 0, per_sm = 0;
  RETURN_IF_ERROR(cudaGetDevice(&device));
  RETURN_IF_ERROR(cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, device));
  RETURN_IF_ERROR(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, count_kernel, block_threads, 0));
  // One wave of blocks, or fewer for a short text. At most 2^32 bytes per block keep its 32-bit counts exact.
  const u64 wave = static_cast<u64>(sms) * per_sm, slots = 2 * table.max_words;
  const u64 blocks = std::max(std::min(wave, size / thread_bytes / block_threads), (size >> 32) + 1);
  RETURN_IF_ERROR(cudaMemsetAsync(table.slots, 0, slots * sizeof(Slot), stream));
  RETURN_IF_ERROR(cudaMemsetAsync(table.totals, 0, sizeof(Totals), stream));
  count_kernel<<<static_cast<unsigned>(blocks), block_threads, 0, stream>>>(Text{text, size}, table);
  RETURN_IF_ERROR(cudaGetLastError());
  list_kernel<<<static_cast<unsigned>(slots / 256 + 1), 256, 0, stream>>>(Text{text, size}, table);
  return cudaGetLastError();
}

}  // namespace vocabulary

#ifndef NO_MAIN
using namespace vocabulary;

static cudaError_t count_on_device(const std::string& text, std::map<std::string, u64>& counts) {
  constexpr u64 max_words = 1 << 16, max_letters = 1 << 20;
  static struct Memory {
    Slot slots[2 * max_words];
    WordCount list[max_words];
    Totals totals;
    uint8_t letters[max_letters];
  } host, *device;
  RETURN_IF_ERROR(cudaMalloc(&device, sizeof(Memory) + 1 + text.size()));
  uint8_t* const device_text = reinterpret_cast<uint8_t*>(device + 1) + 1;  // an odd address
  RETURN_IF_ERROR(cudaMemcpy(device_text, text.data(), text.size(), cudaMemcpyHostToDevice));
  const WordTable table{max_words,    max_letters,     device->slots,
                        device->list, device->letters, &device->totals};
  RETURN_IF_ERROR(count_each_word(device_text, text.size(), table, nullptr));
  RETURN_IF_ERROR(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
  if (host.totals.words > max_words || host.totals.letters > max_letters) return cudaErrorMemoryAllocation;
  for (const auto [count, offset, length] : std::vector(host.list, host.list + host.totals.words))
    counts[std::string(host.letters + offset, host.letters + offset + length)] = count;
  return cudaFree(device);
}

int main() {
  std::string text;
  std::map<std::string, u64> got, want;
  for (u64 i = 0; text.size() < 5'000'000 || text.size() % 2 == 0; ++i) {
    const std::string word = std::string(i % 5 * 4, 'w') + std::to_string(i * i % 1009);
    ++want[word];
    text += word + (i % 7 == 0 ? "\u00A0" : " ");
  }
  if (const cudaError_t error = count_on_device(text, got); error != cudaSuccess) {
    std::fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(error));
    return 1;
  }
  std::printf("%zu distinct words: %s\n", got.size(), got == want ? "correct" : "WRONG");
  return got == want ? 0 : 1;
}
#endif

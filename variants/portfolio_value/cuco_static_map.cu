// A library peer: cuCollections' static_map, from a name to its row of quotes. The champion's segmented
// reduction calls the map's device reference, which spares the pass over memory that a bulk find would take.

#include <algorithm>
#include <vector>

#include "variants/portfolio_value/detail/segmented_sums.cuh"

// cuCollections refuses every compiler but nvcc, so clang-tidy gets the other branch.
#if defined(TALLY_HAS_CUCO) && defined(__NVCC__)
#define TALLY_USES_CUCO
#include <cuco/static_map.cuh>
#endif

namespace tally::portfolio_value {
namespace {

#ifdef TALLY_USES_CUCO

constexpr Stream default_stream = nullptr;

// Puts the map's slots in a buffer of the harness. Later versions of the library also pass a stream.
template <class T>
struct SlotAllocator {
  using value_type = T;

  Memory* slots;

  explicit SlotAllocator(Memory* memory) : slots(memory) {}
  template <class Other>
  SlotAllocator(const SlotAllocator<Other>& other) : slots(other.slots) {}

  T* allocate(std::size_t count, const auto&... /*stream*/) {
    if (!slots->bytes().empty()) throw std::logic_error("cuCollections asked for a second allocation");
    slots->resize_bytes(bytes_of<T>(count));
    return reinterpret_cast<T*>(slots->bytes().data());
  }
  void deallocate(T* /*block*/, std::size_t /*count*/, const auto&... /*stream*/) {}
};

// One thread per lookup, as the reduction needs. A 32-bit extent keeps the probe's modulo cheap.
using Entry = cuco::pair<u64, u64>;
using Extent = cuco::extent<u32>;
using Map = cuco::static_map<u64, u64, Extent, cuda::thread_scope_device, cuda::std::equal_to<u64>,
                             cuco::linear_probing<1, cuco::default_hash_function<u64>>, SlotAllocator<Entry>>;

struct MapTable {
  Map::ref_type<cuco::find_tag> rows;
  const Quote* quotes;

  __device__ Found find(const Name<1>& name) const {
    const auto entry = rows.find(name.words[0]);
    return entry == rows.end() ? Found{} : Found{quotes[entry->second], true};
  }
};

// The map reserves a key for empty slots, and any bytes are a valid name. So take the lowest that the table
// lacks. A position may have that name: a probe tests for an empty slot first, and so does not find it.
u64 unused_name(Span<const u64> names) {
  std::vector<bool> used(names.size() + 1);
  for (const u64 name : names) {
    if (name < used.size()) used[name] = true;
  }
  return std::find(used.begin(), used.end(), false) - used.begin();
}

Map empty_map(const Setup& setup, u64 slots_per_name, Memory& slots) {
  if (setup.name_words != 1) throw Refusal("the map's keys have 8 bytes, and the names are longer");
  if (setup.quotes.size() > most_names) throw Refusal("a table holds at most 2^28 names");
  return Map(Extent(static_cast<u32>(slots_per_name * (setup.quotes.size() + 1))),
             cuco::empty_key<u64>(unused_name(setup.names)), cuco::empty_value<u64>(~u64{0}), {}, {}, {}, {},
             SlotAllocator<Entry>(&slots), default_stream);
}

class CucoStaticMap {
 public:
  CucoStaticMap(const Setup& setup, u64 /*capacity*/, Resources& resources)
      : slots_(resources.buffer<std::byte>(0)),
        map_(empty_map(setup, resources.tuning("slots_per_name"), slots_)),
        quotes_(upload(setup.quotes, resources)),
        sums_(resources, resources.tuning("block")) {
    std::vector<Entry> entries(setup.names.size());
    for (u64 row = 0; row < entries.size(); ++row) entries[row] = {setup.names[row], row};
    const Buffer<Entry> uploaded = upload<Entry>({entries.data(), entries.size()}, resources);
    map_.insert_async(uploaded.data(), uploaded.data() + uploaded.size(), default_stream);
    TALLY_CUDA(cudaGetLastError());
    TALLY_CUDA(cudaStreamSynchronize(default_stream));
  }

  void operator()(const Input& input, Output& output, Stream stream) const {
    sums_(input, {{map_.ref(cuco::find), quotes_.data()}}, output.totals_for(input), stream);
  }

 private:
  Buffer<std::byte> slots_;
  Map map_;
  Buffer<Quote> quotes_;
  SegmentedSums<TableTerms<1, MapTable>> sums_;
};

#else

struct CucoStaticMap {
  CucoStaticMap(const Setup&, u64 /*capacity*/, Resources&) {
    throw Unavailable(
        "cuCollections was not installed when the program was built; get it from "
        "github.com/NVIDIA/cuCollections, and give CMake its folder as TALLY_CUCO_DIR");
  }
  void operator()(const Input&, Output&, Stream) const {}
};

#endif

// The library's examples fill a map by half. More slots shorten the probes, but outgrow the caches sooner.
TALLY_VARIANT(CucoStaticMap, .summary = "cuCollections' static_map, where installed",
              .sums = Summing::float64, .role = Role::peer, .reproducible = true,
              .refuses = "Names of more than 8 bytes",
              .tunables = {block_size(1024), {"slots_per_name", 4, {2, 4}}});

}  // namespace
}  // namespace tally::portfolio_value

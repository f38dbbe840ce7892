// tallybench.h for DLPack arrays. The Python side has checked their types and shapes, has made the outputs,
// and has made their device current. Every function takes the stream, the inputs, the outputs and then the
// rest.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>
#include <pthread.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <sstream>
#include <tallybench/tallybench.hpp>

namespace nb = nanobind;

namespace {

using In = nb::ndarray<nb::ro>;
using Out = nb::ndarray<>;
using Axes = std::vector<std::tuple<size_t, double, double>>;  // each one's grid points and range
using tallybench::detail::check;

constexpr int host = -1;

// The GIL guards these. They are never destroyed, since CUDA may have shut down by then.
std::map<int, tallybench::Context>* contexts = nullptr;
int cpu_threads = 0;

// A child cannot use its parent's OpenMP threads, nor a context that another thread had locked.
void after_fork() {
  contexts = nullptr;
  cpu_threads = 1;
}

// Whether this process was forked and has not called exec since, perhaps before it loaded this module.
bool was_forked() {
  constexpr unsigned long fork_no_exec = 0x40;  // among the flags that proc(5) lists as field 9
  std::string line;
  std::getline(std::ifstream("/proc/self/stat"), line);
  std::istringstream fields(line.substr(line.rfind(')') + 1));
  unsigned long flags = 0;
  for (int field = 3; field < 9; ++field) fields >> line;
  return fields >> flags && (flags & fork_no_exec) != 0;
}

int device_of(const In& array) {
  const int type = array.device_type();
  return type == nb::device::cuda::value || type == nb::device::cuda_managed::value ? array.device_id()
                                                                                    : host;
}

tallybench::Context& context_on(int device) {
  if (contexts == nullptr) contexts = new std::map<int, tallybench::Context>;
  if (!contexts->contains(device))
    contexts->emplace(device,
                      device == host ? tallybench::Context::cpu(cpu_threads) : tallybench::Context::cuda());
  return contexts->at(device);
}

tallybench::Stream stream_from(std::uintptr_t handle) {
  return reinterpret_cast<tallybench::Stream>(
      handle);  // NOLINT(performance-no-int-to-ptr): frameworks give a number
}

// Calls a function of tallybench.h without the GIL.
template <class Function, class... Arguments>
void call(Function function, const In& on, std::uintptr_t stream, Arguments... arguments) {
  tallybench_context* const context = context_on(device_of(on)).get();
  const nb::gil_scoped_release released;
  check(function(context, arguments..., stream_from(stream)));
}

template <class T>
T* data(const Out& array) {
  return static_cast<T*>(array.data());
}

tallybench::Grid grid_of(const Axes& axes, bool periodic) {
  tallybench::Grid grid{axes.size(), {}, {}, {}, periodic ? 1 : 0};
  for (size_t a = 0; a < std::min<size_t>(axes.size(), TALLYBENCH_MOST_DIMS); ++a)
    std::tie(grid.shape[a], grid.low[a], grid.high[a]) = axes[a];
  return grid;
}

tallybench_column column_of(const In& rows, std::int64_t column) {
  const std::int64_t offset =
      column == 0 ? 0 : column * rows.stride(1) * static_cast<std::int64_t>(rows.itemsize());
  return {static_cast<const char*>(rows.data()) + offset,
          rows.shape(0) < 2 ? 1 : static_cast<size_t>(rows.stride(0))};
}

tallybench::Points points_of(const In& rows) {
  tallybench::Points points{rows.shape(0), 8 * rows.itemsize(), {}, {}};
  const size_t dims = rows.ndim() == 1 ? 1 : std::min<size_t>(rows.shape(1), TALLYBENCH_MOST_DIMS);
  for (size_t a = 0; a < dims; ++a) points.coordinates[a] = column_of(rows, static_cast<std::int64_t>(a));
  return points;
}

void bin(std::uintptr_t stream, const In& rows, const std::optional<In>& weights, const Out& cells,
         const Axes& axes, bool periodic) {
  const tallybench::Grid grid = grid_of(axes, periodic);
  tallybench::Points points = points_of(rows);
  if (weights) points.weights = column_of(*weights, 0);
  call(tallybench_grid_binning, rows, stream, &grid, &points, data<double>(cells), nullptr);
}

void interpolate(std::uintptr_t stream, const In& rows, const In& cells, const Out& values, const Out& slopes,
                 const Axes& axes, bool periodic) {
  const tallybench::Grid grid = grid_of(axes, periodic);
  const tallybench::Points points = points_of(rows);
  call(tallybench_interpolate, rows, stream, &grid, &points, 8 * cells.itemsize(), cells.data(),
       values.data(), slopes.size() == 0 ? nullptr : slopes.data());
}

void byte_histogram(std::uintptr_t stream, const In& text, const Out& counts) {
  call(tallybench_byte_histogram, text, stream, text.data(), text.size(), data<uint64_t>(counts));
}

void word_count(std::uintptr_t stream, const In& text, const Out& words) {
  call(tallybench_word_count, text, stream, text.data(), text.size(), data<uint64_t>(words));
}

void find_first(std::uintptr_t stream, const In& text, const Out& offset, const nb::bytes& needle) {
  call(tallybench_find_first, text, stream, text.data(), text.size(), needle.data(), needle.size(),
       data<uint64_t>(offset));
}

// The first room suits most vocabularies, and costs nothing until it is written.
nb::dict word_frequency(std::uintptr_t stream, const In& text) {
  tallybench::Context& context = context_on(device_of(text));
  for (tallybench::ListSize room{std::min<size_t>(text.size(), 1 << 23),
                                 std::min<size_t>(text.size(), 1 << 28)};
       ;) {
    const auto words = std::make_unique_for_overwrite<tallybench::Word[]>(room.words);
    const auto letters = std::make_unique_for_overwrite<char[]>(room.letters);
    try {
      const nb::gil_scoped_release released;
      room = context.word_frequency({static_cast<const char*>(text.data()), text.size()},
                                    {words.get(), room.words}, {letters.get(), room.letters},
                                    stream_from(stream));
    } catch (const tallybench::TooSmall& error) {
      room = error.needed();
      continue;
    }
    nb::dict counts;
    for (const tallybench::Word& word : std::span(words.get(), room.words))
      counts[nb::bytes(&letters[word.offset], word.length)] = word.count;
    return counts;
  }
}

// It belongs to the process that made it: another may not even destroy it.
class Table {
 public:
  Table(const In& on, const In& names, const In& quotes) {
    const tallybench_context* const context = context_on(device_of(on)).get();
    maker_ = contexts;
    const nb::gil_scoped_release released;
    check(tallybench_table_create(context, names.data(), names.shape(1),
                                  static_cast<const tallybench::Quote*>(quotes.data()), names.shape(0),
                                  &table_));
  }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  ~Table() {
    if (maker_ == contexts) tallybench_table_destroy(table_);
  }

  void value(std::uintptr_t stream, const In& names, const In& weights, const In& offsets,
             const Out& totals) const {
    const nb::gil_scoped_release released;
    check(tallybench_portfolio_value(table_, names.data(), static_cast<const double*>(weights.data()),
                                     weights.size(), static_cast<const uint64_t*>(offsets.data()),
                                     totals.shape(0), data<tallybench::Total>(totals), stream_from(stream)));
  }

 private:
  const void* maker_ = nullptr;
  tallybench_table* table_ = nullptr;
};

void raise_error(const std::exception_ptr& thrown, void* /*unused*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const tallybench::Error& error) {
    PyErr_SetString(error.status() == TALLYBENCH_INVALID_ARGUMENT ? PyExc_ValueError
                    : error.status() == TALLYBENCH_OUT_OF_MEMORY  ? PyExc_MemoryError
                                                                  : PyExc_RuntimeError,
                    error.what());
  }
}

}  // namespace

NB_MODULE(_core, module) {
  if (was_forked()) after_fork();
  pthread_atfork(nullptr, nullptr, after_fork);
  nb::register_exception_translator(raise_error);
  module.def("bin", bin, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::arg());
  module.def("interpolate", interpolate);
  module.def("byte_histogram", byte_histogram);
  module.def("word_count", word_count);
  module.def("find_first", find_first);
  module.def("word_frequency", word_frequency);
  nb::class_<Table>(module, "Table")
      .def(nb::init<const In&, const In&, const In&>())
      .def("value", &Table::value);
}

// Turns a problem's typed contract and catalogue into the Problem that the harness runs.
#pragma once

#include <algorithm>
#include <iterator>
#include <tuple>
#include <type_traits>
#include <utility>

#include "harness/api/checksum.hpp"
#include "harness/api/problem.hpp"

namespace tally {

template <class P>
using DataOf = BasicData<typename P::Setup, typename P::Input>;
template <class P>
using CatalogueOf = BasicCatalogue<DataOf<P>, typename P::Result>;

template <class P>
class ProblemOf final : public Problem {
  using Setup = typename P::Setup;
  using Input = typename P::Input;
  using Output = typename P::Output;
  using Result = typename P::Result;

 public:
  explicit ProblemOf(const CatalogueOf<P>& typed) {
    name = P::name;
    summary = typed.summary;
    item_name = typed.item_name;
    size_step = typed.size_step;
    gpu_from_bytes = typed.gpu_from_bytes;
    params = typed.params;
    options = typed.options;
    for (const auto& dataset : typed.datasets) {
      datasets.push_back(
          {dataset.name, dataset.summary,
           [make = dataset.make](const Params& given, u64 size) { return erase(make(given, size)); }});
    }
    for (const auto& item : typed.cases) {
      const auto make = [make = item.make] {
        std::vector<AnyData> inputs;
        std::ranges::transform(make(), std::back_inserter(inputs), erase);
        return inputs;
      };
      cases.push_back({item.name, make, item.exact, item.large, item.past_float32});
    }
    read_several = [one = typed.read, several = typed.read_several](const std::vector<std::string>& paths,
                                                                    const Params& given) {
      if (several) return erase(several(paths, given));
      if (paths.size() > 1)
        throw InputError(std::string(P::name) + " takes one file, and " + excerpt(paths[1]) + " is a second");
      return erase(one(paths.front(), given));
    };
    read = [several = read_several](const std::string& path, const Params& given) {
      return several({path}, given);
    };
    write = [write = typed.write](std::ostream& out, const AnyData& data, const std::string& path) {
      write(out, restore(data), path);
    };
    print = [print = typed.print](std::ostream& out, const AnyData& data, const AnyResult& result,
                                  const Params& given, Format format) {
      print(out, restore(data), result.as<Result>(), given, format);
    };
  }

  u64 items(const AnyInput& input) const override { return P::items(input.as<Input>()); }

  std::vector<Column> columns(const AnyInput& input) const override {
    return columns_of(P::columns(input.as<Input>()));
  }

  u64 item_bytes() const override {
    Input none{};
    const std::vector<Column> all = columns_of(P::columns(none));
    return all.size() == 1 ? all.front().element_bytes : 0;
  }

  AnyInput from_bytes(Span<const std::byte> bytes) const override {
    Input input{};
    auto& span = std::get<0>(P::columns(input));
    span = {nullptr, bytes.size() / sizeof(span[0])};
    point_at(span, bytes.data());
    return AnyInput::of(input);
  }

  std::vector<Column> tables(const AnySetup& setup) const override {
    if constexpr (requires { &P::tables; }) {
      return columns_of(P::tables(setup.as<Setup>()));
    } else {
      return {};
    }
  }

  AnyInput relocate(const AnyInput& input, const std::vector<const std::byte*>& addresses) const override {
    Input moved = input.as<Input>();
    auto address = addresses.begin();
    std::apply([&](auto&... span) { (point_at(span, *address++), ...); }, P::columns(moved));
    return AnyInput::of(moved);
  }

  AnyInput slice(const AnyInput& input, u64 first, u64 last) const override {
    return AnyInput::of(P::slice(input.as<Input>(), first, last));
  }

  Cut cut(const AnySetup& setup, const AnyInput& window, bool last) const override {
    return P::cut(setup.as<Setup>(), window.as<Input>(), last);
  }

  AnyOutput make_output(const AnySetup& setup, u64 capacity, Resources& resources) const override {
    return AnyOutput::of(P::make_output(setup.as<Setup>(), capacity, resources));
  }

  std::vector<Memory*> buffers(const AnyOutput& output) const override {
    return std::apply([](auto&... buffer) { return std::vector<Memory*>{&buffer...}; },
                      P::buffers(output.as<Output>()));
  }

  u64 digest(const AnyOutput& host) const override {
    if constexpr (requires(const Output& output) { P::digest(output); }) {
      return P::digest(host.as<Output>());
    } else {
      u64 sum = 0;
      for (const Memory* buffer : buffers(host)) sum = checksum(buffer->bytes(), sum);
      return sum;
    }
  }

  AnyResult collect(const AnySetup& setup, const AnyOutput& host) const override {
    return AnyResult::of(P::collect(setup.as<Setup>(), host.as<Output>()));
  }

  bool merge(const AnyResult& whole, const AnyResult& part, u64 base, Cut cut) const override {
    return P::merge(whole.as<Result>(), part.as<Result>(), base, cut);
  }

  std::vector<std::string> pack(const AnySetup& setup, const AnyResult& result) const override {
    if constexpr (std::is_trivially_copyable_v<Result>) {
      return {std::string(reinterpret_cast<const char*>(&result.as<Result>()), sizeof(Result))};
    } else if constexpr (requires { &P::store; }) {
      const AnyOutput host = host_output(setup);
      P::store(result.as<Result>(), host.as<Output>());
      std::vector<std::string> packed;
      for (const Memory* buffer : buffers(host))
        packed.emplace_back(reinterpret_cast<const char*>(buffer->bytes().data()), buffer->bytes().size());
      return packed;
    } else {
      throw Unavailable(name + " cannot send its results to another process: its contract has no store()");
    }
  }

  AnyResult unpack(const AnySetup& setup, const std::vector<std::string>& packed) const override {
    if constexpr (std::is_trivially_copyable_v<Result>) {
      Result result{};
      packed.front().copy(reinterpret_cast<char*>(&result), sizeof(Result));
      return AnyResult::of(result);
    } else {
      const AnyOutput host = host_output(setup);
      auto bytes = packed.begin();
      for (Memory* buffer : buffers(host)) {
        buffer->use_bytes(bytes->size());
        bytes->copy(reinterpret_cast<char*>(buffer->bytes().data()), bytes->size());
        ++bytes;
      }
      return collect(setup, host);
    }
  }

  AnyResult reference(const AnySetup& setup, const AnyInput& host) const override {
    return AnyResult::of(P::reference(setup.as<Setup>(), host.as<Input>()));
  }

  Difference compare(const AnyResult& got, const AnyResult& want, double limit) const override {
    if constexpr (requires(const Result& result) { P::compare(result, result, limit); }) {
      return P::compare(got.as<Result>(), want.as<Result>(), limit);
    } else {
      return P::compare(got.as<Result>(), want.as<Result>());
    }
  }

  double error_limit(Summing sums, const AnySetup& setup) const override {
    if constexpr (requires { P::error_limit(sums); }) {
      return P::error_limit(sums);
    } else {
      return P::error_limit(sums, setup.as<Setup>());
    }
  }

  bool alter(const AnyData& data, const AnyResult& want, Editor& editor) const override {
    if constexpr (requires { &P::alter; }) {
      P::alter(data.setup.as<Setup>(), data.input.as<Input>(), want.as<Result>(), editor);
      return true;
    } else {
      // Items from elsewhere in a single column are valid, whatever the problem.
      const u64 size = item_bytes();
      if (size == 0) return true;
      const Span<const std::byte> bytes = columns(data.input).front().bytes;
      const u64 count = bytes.size() / size;
      for (const u64 i : Editor::places(count))
        editor.write(bytes.slice(i * size, (i + 1) * size), &bytes[Editor::random(count) * size]);
      return false;
    }
  }

  void plant(const AnyData& data, const AnyResult& want, Editor& editor) const override {
    if constexpr (requires { &P::plant; })
      P::plant(data.setup.as<Setup>(), data.input.as<Input>(), want.as<Result>(), editor);
  }

  bool plants() const override {
    return requires { &P::plant; };
  }

  void assign(AnyResult& to, const AnyResult& from) const override {
    if (!to)
      to = AnyResult::of(from.as<Result>());
    else
      to.as<Result>() = from.as<Result>();
  }

  FieldList fields(const AnySetup& setup) const override {
    if constexpr (requires { &P::setup_fields; }) return P::setup_fields(setup.as<Setup>());
    return {};
  }

  FieldList fields(const AnyInput& input) const override {
    if constexpr (requires { &P::input_fields; }) return P::input_fields(input.as<Input>());
    throw Unavailable(name + " takes no Python variants: its contract has no input_fields()");
  }

  FieldList fields(const AnyOutput& output) const override {
    if constexpr (requires { &P::output_fields; }) return P::output_fields(output.as<Output>());
    throw Unavailable(name + " takes no Python variants: its contract has no output_fields()");
  }

  u64 counted_bytes(const AnyData& data, const AnyResult& want) const override {
    if constexpr (may_stop_early) {
      return P::counted_bytes(data.setup.as<Setup>(), data.input.as<Input>(), want.as<Result>());
    } else {
      return bytes(data.input);
    }
  }

  bool reads_every_byte() const override { return !may_stop_early; }

 private:
  static constexpr bool may_stop_early = requires { &P::counted_bytes; };

  AnyOutput host_output(const AnySetup& setup) const {
    Resources host;
    return make_output(setup, 0, host);
  }

  static AnyData erase(const DataOf<P>& data) {
    return {AnySetup::of(data.setup),
            AnyInput::of(data.input),
            data.storage,
            data.repeated,
            data.labels,
            data.reader,
            data.delegated};
  }
  static DataOf<P> restore(const AnyData& data) {
    return {data.setup.as<Setup>(),
            data.input.as<Input>(),
            data.storage,
            data.repeated,
            data.labels,
            data.reader};
  }

  template <class T>
  static Column column_of(Span<const T> span) {
    return {{reinterpret_cast<const std::byte*>(span.data()), span.size_bytes()}, sizeof(T)};
  }
  template <class Spans>
  static std::vector<Column> columns_of(const Spans& spans) {
    return std::apply([](auto&... span) { return std::vector<Column>{column_of(span)...}; }, spans);
  }
  template <class T>
  static void point_at(Span<const T>& span, const std::byte* address) {
    span = {reinterpret_cast<const T*>(address), span.size()};
  }
};

}  // namespace tally

// Registers the `Contract` of the enclosing namespace. The arguments are designated initialisers
// of BasicCatalogue.
#define TALLY_PROBLEM(...)                                          \
  [[maybe_unused]] const bool problem_added = ::tally::add_problem( \
      std::make_unique<::tally::ProblemOf<Contract>>(::tally::CatalogueOf<Contract>{__VA_ARGS__}))

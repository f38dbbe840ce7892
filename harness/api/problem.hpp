// A problem as the harness sees it. define_problem.hpp makes one from a contract and a catalogue.
#pragma once

#include <algorithm>
#include <functional>
#include <iosfwd>
#include <memory>
#include <string>
#include <vector>

#include "harness/api/contract.hpp"
#include "harness/api/params.hpp"
#include "harness/api/reader.hpp"

namespace tally {

// The host memory that an input's columns and a setup's tables point into.
class Storage {
 public:
  template <class T>
  Span<T> allocate(u64 count) {
    return adopt(Resources().buffer<T>(count));
  }
  template <class T>
  Span<T> adopt(Buffer<T> buffer) {
    const Span<T> span = buffer.span();
    blocks_->push_back(std::move(buffer));
    return span;
  }
  bool guards_intact() const { return std::ranges::all_of(*blocks_, &Memory::guards_intact); }

 private:
  std::shared_ptr<std::vector<Memory>> blocks_ = std::make_shared<std::vector<Memory>>();
};

template <class Setup, class Input>
struct BasicData;
using AnyData = BasicData<AnySetup, AnyInput>;

// Solves an input of the named problem by its champions.
using Delegate = std::function<AnyResult(const std::string& problem, const AnyData&)>;

// One input in host memory. Copies share the storage.
template <class Setup, class Input>
struct BasicData {
  Setup setup;
  Input input;
  Storage storage;
  bool repeated = false;  // real data, repeated to reach a size
  // What a user's file calls the rows of the answer, if it names them.
  std::shared_ptr<const std::vector<std::string>> labels = {};
  // From `read` alone, in place of `input`: a file that is not read yet, so that it can be streamed.
  std::shared_ptr<Reader> reader = {};
  // From `read` alone: answers `count` items from `first` on through another problem, which keeps more of the
  // file's digits. `solve` does so unless a variant is named.
  std::function<AnyResult(u64 first, u64 count, const Delegate&)> delegated = {};
};

enum class Format : std::uint8_t { table, json, csv };

template <class Data>
struct BasicDataset {
  std::string name;
  std::string summary;
  std::function<Data(const Params&, u64 bytes)> make;  // throws Unavailable without its real data
};

// Inputs with one setup, which one instance of a variant gets in turn.
template <class Data>
struct BasicCase {
  std::string name;
  std::function<std::vector<Data>()> make;
  bool exact = false;         // no rounding can occur, so any error fails
  bool large = false;         // runs only under `verify --large`
  bool past_float32 = false;  // float32 sums cannot hold the answer, so such variants are excused
};

// All that a problem offers besides its contract.
template <class Data, class Result>
struct BasicCatalogue {
  std::string summary;
  u64 size_step = 1;  // sizes are multiples of this many bytes
  std::vector<ParamSpec> params;
  std::vector<BasicDataset<Data>> datasets;  // the first is the default
  std::vector<BasicCase<Data>> cases;        // smallest first
  std::vector<OptionSpec> options;
  std::function<Data(const std::string& path, const Params&)> read = {};
  std::function<void(std::ostream&, const Data&, const std::string& path)> write;
  std::function<void(std::ostream&, const Data&, const Result&, const Params&, Format)> print;
  std::string item_name = "items";  // in the plural, for figures
  // In place of `read`, for a problem that can take several files together.
  std::function<Data(const std::vector<std::string>& paths, const Params&)> read_several = {};
  // `solve` sends a file of at least this size to the GPU, where that repays CUDA's start-up. Default: never.
  u64 gpu_from_bytes = ~u64{0};
};

using AnyDataset = BasicDataset<AnyData>;
using AnyCase = BasicCase<AnyData>;

struct Column {
  Span<const std::byte> bytes;
  u64 element_bytes = 1;
};

struct Problem : BasicCatalogue<AnyData, AnyResult> {
  std::string name;

  virtual ~Problem() = default;

  virtual u64 items(const AnyInput&) const = 0;
  virtual std::vector<Column> columns(const AnyInput&) const = 0;
  // The same input with its columns at other addresses.
  virtual AnyInput relocate(const AnyInput&, const std::vector<const std::byte*>& addresses) const = 0;
  // An input of one column can be streamed from a file. For any other, item_bytes() is 0.
  virtual u64 item_bytes() const = 0;
  virtual AnyInput from_bytes(Span<const std::byte>) const = 0;
  // The memory that a setup points to.
  virtual std::vector<Column> tables(const AnySetup&) const = 0;
  virtual AnyInput slice(const AnyInput&, u64 first, u64 last) const = 0;
  virtual Cut cut(const AnySetup&, const AnyInput& window, bool last) const = 0;

  virtual AnyOutput make_output(const AnySetup&, u64 capacity, Resources&) const = 0;
  virtual std::vector<Memory*> buffers(const AnyOutput&) const = 0;
  virtual u64 digest(const AnyOutput& host) const = 0;
  virtual AnyResult collect(const AnySetup&, const AnyOutput& host) const = 0;
  virtual bool merge(const AnyResult& whole, const AnyResult& part, u64 base, Cut) const = 0;
  // The reverse of collect, to send a result to another process. Throws Unavailable if the problem has none.
  virtual std::vector<std::string> pack(const AnySetup&, const AnyResult&) const = 0;
  virtual AnyResult unpack(const AnySetup&, const std::vector<std::string>& packed) const = 0;

  virtual AnyResult reference(const AnySetup&, const AnyInput& host) const = 0;
  // The difference names the first element whose error is over `limit`.
  virtual Difference compare(const AnyResult& got, const AnyResult& want, double limit) const = 0;
  virtual double error_limit(Summing, const AnySetup&) const = 0;

  // Changes a few items of an input in host memory, and `want` from its old reference to its new one. Returns
  // false, with `want` unchanged, if the reference must be computed again.
  virtual bool alter(const AnyData&, const AnyResult& want, Editor&) const = 0;
  // For a search, whose timed calls keep their answer: a change that gives it another. Needs plants().
  virtual void plant(const AnyData&, const AnyResult& want, Editor&) const = 0;
  virtual bool plants() const = 0;
  // Makes `to` a copy, in the memory that it has if it has any.
  virtual void assign(AnyResult& to, const AnyResult& from) const = 0;

  // For Python variants. The input and the output throw Unavailable if the contract does not name them.
  virtual FieldList fields(const AnySetup&) const = 0;
  virtual FieldList fields(const AnyInput&) const = 0;
  virtual FieldList fields(const AnyOutput&) const = 0;

  // The bytes that throughput counts, and whether a right answer needs every one of them read.
  virtual u64 counted_bytes(const AnyData&, const AnyResult& want) const = 0;
  virtual bool reads_every_byte() const = 0;

  u64 bytes(const AnyInput& input) const {
    u64 total = 0;
    for (const Column& column : columns(input)) total += column.bytes.size();
    return total;
  }
};

bool add_problem(std::unique_ptr<Problem> problem);

}  // namespace tally

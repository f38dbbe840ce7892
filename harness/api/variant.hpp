// What a variant is, and how its file registers it. A variant of problem P is a type with
//
//   V(const P::Setup&, u64 capacity, Resources&);     untimed; may throw Refusal
//   void operator()(P::Input, P::Output&, Stream);    timed; any size up to capacity, at any address
//
// It may also accumulate the windows of a stream, which spares the host a merge for each:
//
//   void begin_windows(Stream);                       forgets all earlier windows
//   void add_window(P::Input, Stream);                the input is gone after this call's work
//   void finish_windows(P::Output&, Stream);          writes the answer for all the windows together
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "harness/api/erased.hpp"
#include "harness/api/errors.hpp"
#include "harness/api/resources.hpp"

namespace tally {

enum class Backend : std::uint8_t { cpu, cuda };
enum class Summing : std::uint8_t { exact, float32, float64 };
enum class Role : std::uint8_t { rival, peer, champion };

// A whole number that matrices may sweep, such as a block size.
struct Tunable {
  std::string name;
  i64 standard = 0;
  std::vector<i64> values;  // all that are allowed, including the default, `standard`
};

// What a variant says of itself.
struct Traits {
  std::string summary;
  Summing sums = Summing::exact;
  Role role = Role::rival;
  bool reproducible = false;   // the same input gives the same bits
  bool threaded = false;       // uses Resources::threads()
  bool uses_host = false;      // a GPU variant that computes on the host or synchronises
  bool own_transfers = false;  // a GPU variant whose input and output are in host memory
  std::string refuses = {};    // the shapes that its constructor refuses, and why
  std::vector<Tunable> tunables = {};
  std::string name = {};  // the stem of its file unless given
};

// What the libraries of a Python variant say of themselves.
struct LibraryUse {
  std::map<std::string, std::string> versions;
  u64 pool_bytes = 0;  // device memory from their own allocators
};

// A constructed variant.
struct Instance {
  virtual ~Instance() = default;
  virtual void operator()(const AnyInput& input, const AnyOutput& output, Stream stream) = 0;
  // Untimed, before a call with the same arguments: a Python variant wraps them as its library's arrays.
  virtual void stage(const AnyInput&, const AnyOutput&) {}
  virtual LibraryUse library_use() { return {}; }

  virtual bool accumulates() const { return false; }
  virtual void begin_windows(Stream) {}
  virtual void add_window(const AnyInput&, Stream) {}
  virtual void finish_windows(const AnyOutput&, Stream) {}
};

struct Variant : Traits {
  std::string problem;
  Backend backend = Backend::cpu;
  // Null for a CUDA variant in a build without CUDA.
  std::function<std::unique_ptr<Instance>(const AnySetup&, u64 capacity, Resources&)> construct = nullptr;

  // For Python variants.
  bool python = false;
  bool command = false;      // it runs a program on a file
  bool own_threads = false;  // its library takes every core
  std::string library = {};
  std::string missing = {};  // why it cannot run here
};

bool add_variant(Variant variant, std::string_view file);

template <class V>
concept Accumulates = requires(V& variant, Stream stream) { variant.begin_windows(stream); };

template <class P, class V>
class InstanceOf final : public Instance {
 public:
  InstanceOf(const typename P::Setup& setup, u64 capacity, Resources& resources)
      : variant_(setup, capacity, resources) {}

  static std::unique_ptr<Instance> construct(const AnySetup& setup, u64 capacity, Resources& resources) {
    return std::make_unique<InstanceOf>(setup.as<typename P::Setup>(), capacity, resources);
  }

  void operator()(const AnyInput& input, const AnyOutput& output, Stream stream) override {
    variant_(input.as<typename P::Input>(), output.as<typename P::Output>(), stream);
  }

  bool accumulates() const override { return Accumulates<V>; }
  void begin_windows([[maybe_unused]] Stream stream) override {
    if constexpr (Accumulates<V>) variant_.begin_windows(stream);
  }
  void add_window(const AnyInput& input, [[maybe_unused]] Stream stream) override {
    if constexpr (Accumulates<V>) variant_.add_window(input.as<typename P::Input>(), stream);
  }
  void finish_windows(const AnyOutput& output, [[maybe_unused]] Stream stream) override {
    if constexpr (Accumulates<V>) variant_.finish_windows(output.as<typename P::Output>(), stream);
  }

 private:
  V variant_;
};

}  // namespace tally

#ifdef __CUDACC__
#define TALLY_BACKEND ::tally::Backend::cuda
#else
#define TALLY_BACKEND ::tally::Backend::cpu
#endif
#define TALLY_JOIN_TOKENS(a, b) a##b
#define TALLY_JOIN(a, b) TALLY_JOIN_TOKENS(a, b)

// Registers `Type` with the `Contract` of the enclosing namespace. The other arguments are
// designated initialisers of Traits.
#define TALLY_VARIANT(Type, ...)                                                         \
  [[maybe_unused]] const bool TALLY_JOIN(variant_added_, __LINE__) =                     \
      ::tally::add_variant({::tally::Traits{__VA_ARGS__}, Contract::name, TALLY_BACKEND, \
                            &::tally::InstanceOf<Contract, Type>::construct},            \
                           __FILE__)

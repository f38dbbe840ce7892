// A problem's champion, kept from one call to the next.
#pragma once

#include "library/engine.hpp"

namespace tally::library {

// The capacity for a champion whose memory has a bound, so that no input needs a new one.
inline constexpr u64 any_length = longest_array;

template <class Contract>
class Champion {
 public:
  using Setup = typename Contract::Setup;
  using Input = typename Contract::Input;
  using Output = typename Contract::Output;

  explicit Champion(Engine& engine) : engine_(engine) {}
  Champion(const Champion&) = delete;
  Champion& operator=(const Champion&) = delete;
  ~Champion() { discard(); }

  bool ready() const { return instance_ != nullptr; }
  const Setup& setup() const { return setup_.as<Setup>(); }
  u64 capacity() const { return capacity_; }

  // What the setup points to must stay until the next discard(). If this throws, it is not ready.
  void construct(const Setup& setup, u64 capacity = any_length) {
    discard();
    setup_.as<Setup>() = setup;
    capacity_ = capacity;
    instance_ = engine_.construct(Contract::name, setup_, capacity);
  }

  void discard() {
    if (ready()) engine_.wait();
    instance_.reset();
  }

  // Where the next call writes.
  Output& output() { return output_.as<Output>(); }

  void operator()(const Input& input, Stream stream) {
    input_.as<Input>() = input;
    (*instance_)(input_, output_, stream);
  }
  void operator()(const Input& input, Output&& target, Stream stream) {
    output() = std::move(target);
    (*this)(input, stream);
  }

 private:
  Engine& engine_;
  // Made once and assigned to, since making one allocates.
  AnySetup setup_ = AnySetup::of(Setup{});
  AnyInput input_ = AnyInput::of(Input{});
  AnyOutput output_ = AnyOutput::of(Output{});
  u64 capacity_ = 0;
  std::unique_ptr<Instance> instance_;
};

}  // namespace tally::library

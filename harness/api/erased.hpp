// Type erasure: handles on a problem's own types, for the harness, which knows none of them.
#pragma once

#include <memory>
#include <utility>

namespace tally {

// Copies share one object. The tag keeps an input from being passed as an output.
template <class Tag>
class Erased {
 public:
  Erased() = default;
  template <class T>
  static Erased of(T value) {
    Erased erased;
    erased.object_ = std::make_shared<T>(std::move(value));
    return erased;
  }

  explicit operator bool() const { return object_ != nullptr; }

  template <class T>
  T& as() const {
    return *static_cast<T*>(object_.get());
  }

 private:
  std::shared_ptr<void> object_;
};

using AnySetup = Erased<struct SetupTag>;
using AnyInput = Erased<struct InputTag>;
using AnyOutput = Erased<struct OutputTag>;
using AnyResult = Erased<struct ResultTag>;

}  // namespace tally

#include "harness/python/instance.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include "harness/api/registry.hpp"
#include "harness/machine/device.hpp"
#include "harness/python/interpreter.hpp"

namespace tally::python {
namespace {

using nlohmann::json;

u64 address_of(const void* pointer) { return std::bit_cast<u64>(pointer); }

json to_json(const FieldList& fields) {
  json all = json::object();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const Field& field = fields[i];
    all[field.name] = field.type.empty() ? json(field.number)
                                         : json{{"index", i},
                                                {"dtype", field.type},
                                                {"width", field.width},
                                                {"grows", field.grows},
                                                {"address", address_of(field.bytes.data())},
                                                {"nbytes", field.bytes.size()}};
  }
  return all;
}

class PythonInstance final : public Instance {
 public:
  PythonInstance(const std::string& file, const Variant& variant, const AnySetup& setup, u64 capacity,
                 Resources& resources)
      : problem_(find_problem(variant.problem)),
        resources_(resources),
        on_gpu_(variant.backend == Backend::cuda) {
    json tuning = json::object();
    for (const Tunable& tunable : variant.tunables) tuning[tunable.name] = resources.tuning(tunable.name);
    request("construct", {{"file", file},
                          {"serve", std::bit_cast<u64>(&serve)},
                          {"setup", to_json(problem_.fields(setup))},
                          {"capacity", capacity},
                          {"threads", resources.threads()},
                          {"tuning", tuning},
                          {"uses_host", variant.uses_host},
                          {"device", on_gpu_ ? device::describe().index : 0},
                          {"multiprocessors", on_gpu_ ? resources.device().multiprocessors : 0},
                          {"stream", on_gpu_ ? address_of(device::stream()) : 0}});
  }
  PythonInstance(const PythonInstance&) = delete;
  PythonInstance& operator=(const PythonInstance&) = delete;
  ~PythonInstance() override { bridge_(this, "destroy", ""); }

  void stage(const AnyInput& input, const AnyOutput& output) override {
    outputs_ = problem_.fields(output);
    request("stage", {{"data", to_json(problem_.fields(input))}, {"output", to_json(outputs_)}});
    staged_ = true;
  }

  void operator()(const AnyInput& input, const AnyOutput& output, Stream) override {
    if (!staged_) stage(input, output);
    staged_ = false;
    request("call");
  }

  LibraryUse library_use() override {
    const json reply = request("report");
    return {reply.at("versions"), reply.at("pool_bytes")};
  }

 private:
  // As in bridge.py.
  enum class Service : std::uint8_t { allocate, resize, copy, wait };

  json request(const char* verb, const json& details = nullptr) {
    const std::string text =
        details.is_null() ? "" : details.dump(-1, ' ', false, json::error_handler_t::replace);
    const char* const answer = bridge_(this, verb, text.c_str());
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (answer == nullptr) return nullptr;
    json reply = json::parse(answer);
    if (reply.contains("refused")) throw Refusal(reply.at("refused"));
    if (reply.contains("unavailable")) throw Unavailable(reply.at("unavailable").get<std::string>());
    if (!reply.contains("raised")) return reply;
    std::vector<std::string> lines = reply.at("traceback");
    for (std::string& line : lines) line = printable(line);
    throw Raised(printable(reply.at("raised").get<std::string>()), lines);
  }

  // What Python asks of the harness. An exception cannot pass through the interpreter, so this keeps it for
  // request() and returns 0.
  static u64 serve(PythonInstance* self, Service service, u64 a, u64 b, u64 c) noexcept {
    try {
      if (service == Service::allocate)
        return address_of(self->scratch_.emplace_back(self->resources_.buffer<std::byte>(a)).data());
      if (service == Service::resize) {
        Memory& buffer = *self->outputs_.at(a).buffer;
        buffer.use_bytes(b);
        return address_of(buffer.bytes().data());
      }
      if (service == Service::copy) {
        auto* const to = std::bit_cast<std::byte*>(a);
        const Span<const std::byte> from(std::bit_cast<const std::byte*>(b), c);
        if (self->on_gpu_) {
          device::copy(to, from);
        } else if (c != 0) {
          std::memcpy(to, from.data(), c);
        }
      }
      if (service == Service::wait && self->on_gpu_) device::wait_for_stream();
      return 1;
    } catch (...) {
      self->failure_ = std::current_exception();
      return 0;
    }
  }

  Bridge bridge_ = start();
  const Problem& problem_;
  Resources resources_;
  bool on_gpu_;
  bool staged_ = false;
  std::vector<Buffer<std::byte>> scratch_;
  FieldList outputs_;
  std::exception_ptr failure_;
};

}  // namespace

std::unique_ptr<Instance> construct(const std::string& file, const Variant& variant, const AnySetup& setup,
                                    u64 capacity, Resources& resources) {
  return std::make_unique<PythonInstance>(file, variant, setup, capacity, resources);
}

}  // namespace tally::python

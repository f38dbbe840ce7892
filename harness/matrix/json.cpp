#include "harness/matrix/json.hpp"

#include <istream>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally {
namespace {

// A SAX handler. The library's parser could make the same checks in a callback, but then takes quadratic time
// on a list of objects.
class Builder final : public Json::json_sax_t {
 public:
  explicit Builder(Json& root) : next_(&root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }  // JSON text has no binary values
  bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
  bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    constexpr std::size_t most_keys = 1000;  // an ordered object looks its keys up linearly
    Json& object = *open_.back();
    if (object.contains(name)) throw InputError("the key " + excerpt(name) + " stands twice in one object");
    if (object.size() == most_keys)
      throw InputError("an object has more than " + std::to_string(most_keys) + " keys");
    next_ = &object[name];
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    const std::string_view message = error.what();  // starts with the library's code in brackets
    throw InputError("not valid JSON: " + printable(message.substr(message.find(' ') + 1, 200)));
  }

 private:
  bool add(Json value) {
    if (!open_.empty() && open_.back()->is_array()) next_ = &open_.back()->emplace_back();
    *next_ = std::move(value);
    return true;
  }

  bool open(Json empty) {
    constexpr std::size_t deepest = 64;
    if (open_.size() == deepest)
      throw InputError("JSON nested more than " + std::to_string(deepest) + " deep");
    add(std::move(empty));
    open_.push_back(next_);
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* next_;
  std::vector<Json*> open_;  // only the last one grows, so these pointers stay valid
};

}  // namespace

Json parse_json(std::istream& in) {
  Json root;
  Builder builder(root);
  Json::sax_parse(in, &builder);
  return root;
}

}  // namespace tally

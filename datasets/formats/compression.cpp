#include "datasets/formats/compression.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>
#include <vector>

#include "harness/api/errors.hpp"

namespace tally::datasets {
namespace {

// What is left to unpack, and the room for the result.
struct Flow {
  Span<std::byte> from;
  Span<std::byte> to;
  bool last = false;  // nothing follows `from`

  void advance(u64 taken, u64 given) {
    from = from.slice(taken, from.size());
    to = to.slice(given, to.size());
  }

  // Calls a library whose stream has the members of zlib's.
  template <class Stream, class Step>
  auto through(Stream& stream, Step step) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(from.data());
    stream.avail_in = from.size();
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(to.data());
    stream.avail_out = to.size();
    const auto status = step();
    advance(from.size() - stream.avail_in, to.size() - stream.avail_out);
    return status;
  }
};

// Unpacks one member of an archive, which may hold several, one after another.
class Codec {
 public:
  enum class State : std::uint8_t { going, ended, damaged };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  virtual State step(Flow& flow) = 0;

 protected:
  static State state(bool going, bool ended) {
    return going ? State::going : ended ? State::ended : State::damaged;
  }
  static void need_memory(bool got) {
    if (!got) throw std::bad_alloc();
  }
};

class Gzip final : public Codec {
 public:
  Gzip() { need_memory(inflateInit2(&stream_, 16 + MAX_WBITS) == Z_OK); }  // 16 asks for gzip's header
  ~Gzip() override { inflateEnd(&stream_); }

  State step(Flow& flow) override {
    const int status = flow.through(stream_, [&] { return inflate(&stream_, Z_NO_FLUSH); });
    need_memory(status != Z_MEM_ERROR);
    return state(status == Z_OK || status == Z_BUF_ERROR, status == Z_STREAM_END);
  }

 private:
  z_stream stream_{};
};

class Xz final : public Codec {
 public:
  // The library joins the members itself, since padding may lie between them.
  Xz() { need_memory(lzma_stream_decoder(&stream_, UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK); }
  ~Xz() override { lzma_end(&stream_); }

  State step(Flow& flow) override {
    const lzma_ret status =
        flow.through(stream_, [&] { return lzma_code(&stream_, flow.last ? LZMA_FINISH : LZMA_RUN); });
    need_memory(status != LZMA_MEM_ERROR);
    return state(status == LZMA_OK || status == LZMA_BUF_ERROR, status == LZMA_STREAM_END);
  }

 private:
  lzma_stream stream_{};
};

class Bzip2 final : public Codec {
 public:
  Bzip2() { need_memory(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK); }
  ~Bzip2() override { BZ2_bzDecompressEnd(&stream_); }

  State step(Flow& flow) override {
    const int status = flow.through(stream_, [&] { return BZ2_bzDecompress(&stream_); });
    need_memory(status != BZ_MEM_ERROR);
    return state(status == BZ_OK, status == BZ_STREAM_END);
  }

 private:
  bz_stream stream_{};
};

class Zstd final : public Codec {
 public:
  Zstd() {
    need_memory(stream_ != nullptr);
    // Large corpora are often packed with `--long=31`, whose window the default limit refuses.
    ZSTD_DCtx_setParameter(stream_, ZSTD_d_windowLogMax,
                           ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  }
  ~Zstd() override { ZSTD_freeDCtx(stream_); }

  State step(Flow& flow) override {
    ZSTD_inBuffer from{flow.from.data(), flow.from.size(), 0};
    ZSTD_outBuffer to{flow.to.data(), flow.to.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    need_memory(ZSTD_getErrorCode(status) != ZSTD_error_memory_allocation);
    flow.advance(from.pos, to.pos);
    return state(status != 0 && ZSTD_isError(status) == 0, status == 0);
  }

 private:
  ZSTD_DCtx* stream_ = ZSTD_createDCtx();
};

struct Format {
  const char* name = nullptr;
  std::unique_ptr<Codec> (*start)() = nullptr;

  template <class Kind>
  static Format of(const char* name) {
    return {name, []() -> std::unique_ptr<Codec> { return std::make_unique<Kind>(); }};
  }
};

Format format_of(SharedReader& reader) {
  const std::string head = peek(reader, 4);
  if (head.starts_with("\x1F\x8B\x08")) return Format::of<Gzip>("gzip");
  if (head == "\xFD\x37zX") return Format::of<Xz>("xz");
  // pzstd starts with a frame that decoders skip.
  if (head == "\x28\xB5\x2F\xFD" || head == "\x50\x2A\x4D\x18") return Format::of<Zstd>("zstd");
  if (!head.starts_with("BZh")) return {};
  // A text could start so, but would not go on with the mark of a block or of the end.
  const std::string more = peek(reader, 10);
  return more.ends_with("1AY&SY") || more.ends_with("\x17rE8P\x90") ? Format::of<Bzip2>("bzip2") : Format{};
}

class Unpacker final : public Filter {
 public:
  Unpacker(SharedReader source, Format format) : Filter(std::move(source)), format_(format) {}

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    flow_.to = to = to.slice(0, u64{1} << 30);  // some of the libraries count in 32 bits
    while (flow_.to.size() == to.size() && !to.empty() && step()) continue;
    return to.size() - flow_.to.size();
  }

  // Checksums come last, and damage that they find can lie before what was read.
  void finish() override {
    std::vector<std::byte> dropped(packed_.size());
    while (read(0, {dropped.data(), dropped.size()}) != 0) continue;
  }

 private:
  // False at the end. The source is read only when the codec has nothing more to give, since a pipe may wait.
  bool step() {
    if (flow_.from.empty() && !flow_.last && (starved_ || !codec_)) {
      flow_.from = {packed_.data(), source().read(taken_, {packed_.data(), packed_.size()})};
      taken_ += flow_.from.size();
      flow_.last = flow_.from.empty();
    }
    if (!codec_) {
      while (!flow_.from.empty() && flow_.from[0] == std::byte{0}) flow_.advance(1, 0);  // padding
      if (flow_.from.empty()) return !flow_.last;
      codec_ = format_.start();
    }

    const u64 room = flow_.to.size();
    const Codec::State state = codec_->step(flow_);
    starved_ = !flow_.to.empty();
    if (state == Codec::State::damaged) throw InputError(name() + " is a damaged " + format_.name + " file");
    if (state == Codec::State::ended) codec_.reset();
    if (codec_ && flow_.last && flow_.to.size() == room)
      throw InputError(name() + " is cut short or damaged: its " + format_.name + " data has no end");
    return true;
  }

  Format format_;
  std::unique_ptr<Codec> codec_;  // null between members
  std::vector<std::byte> packed_ = std::vector<std::byte>(u64{256} << 10);
  Flow flow_;
  u64 taken_ = 0;
  bool starved_ = true;
};

}  // namespace

SharedReader unpacked(SharedReader reader) {
  const Format format = format_of(reader);
  return format.start == nullptr ? reader : std::make_shared<Unpacker>(std::move(reader), format);
}

bool is_compressed(SharedReader& reader) { return format_of(reader).start != nullptr; }

}  // namespace tally::datasets

#include "datasets/formats/compression.hpp"

#define ZLIB_CONST
#include <bzlib.h>
#include <lzma.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <new>
#include <vector>

#include "datasets/formats/reject.hpp"

namespace tally::datasets {
namespace {

// The input that is left to decompress, and the room that is left for the output.
struct Buffers {
  Span<std::byte> in;
  Span<std::byte> out;
  bool input_ended = false;  // nothing follows `in`

  void advance(u64 consumed, u64 produced) {
    in = in.slice(consumed, in.size());
    out = out.slice(produced, out.size());
  }

  // Calls `decompress(stream, args...)` for a library whose stream has the same members as zlib's.
  template <class Stream>
  auto call(auto decompress, Stream& stream, auto... args) {
    stream.next_in = reinterpret_cast<decltype(stream.next_in)>(in.data());
    stream.avail_in = in.size();
    stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
    stream.avail_out = out.size();
    const auto status = decompress(&stream, args...);
    advance(in.size() - stream.avail_in, out.size() - stream.avail_out);
    return status;
  }
};

struct Status {
  bool running;
  bool ended;  // with neither, the data is damaged
};

// Each call decompresses more of one member. A file may hold several members, one after another.
using Codec = std::function<Status(Buffers&)>;

void check_allocation(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

template <class Stream, class Result>
std::shared_ptr<Stream> make_stream(Result (*close)(Stream*)) {
  return {new Stream{}, [close](Stream* stream) { close(std::unique_ptr<Stream>(stream).get()); }};
}

Codec gzip_codec() {
  const auto stream = make_stream(inflateEnd);
  check_allocation(inflateInit2(stream.get(), 16 + MAX_WBITS) == Z_OK);  // 16 selects gzip's header
  return [stream](Buffers& buffers) {
    const int code = buffers.call(inflate, *stream, Z_NO_FLUSH);
    check_allocation(code != Z_MEM_ERROR);
    return Status{code == Z_OK || code == Z_BUF_ERROR, code == Z_STREAM_END};
  };
}

// liblzma joins the members itself, since padding may lie between them.
Codec xz_codec() {
  const auto stream = make_stream(lzma_end);
  check_allocation(lzma_stream_decoder(stream.get(), UINT64_MAX, LZMA_CONCATENATED) == LZMA_OK);
  return [stream](Buffers& buffers) {
    const lzma_ret code = buffers.call(lzma_code, *stream, buffers.input_ended ? LZMA_FINISH : LZMA_RUN);
    check_allocation(code != LZMA_MEM_ERROR);
    return Status{code == LZMA_OK || code == LZMA_BUF_ERROR, code == LZMA_STREAM_END};
  };
}

Codec bzip2_codec() {
  const auto stream = make_stream(BZ2_bzDecompressEnd);
  check_allocation(BZ2_bzDecompressInit(stream.get(), 0, 0) == BZ_OK);
  return [stream](Buffers& buffers) {
    const int code = buffers.call(BZ2_bzDecompress, *stream);
    check_allocation(code != BZ_MEM_ERROR);
    return Status{code == BZ_OK, code == BZ_STREAM_END};
  };
}

Codec zstd_codec() {
  const std::shared_ptr<ZSTD_DCtx> stream(ZSTD_createDCtx(), ZSTD_freeDCtx);
  check_allocation(stream != nullptr);
  // Large corpora are often compressed with `--long=31`, whose window is above the default limit.
  ZSTD_DCtx_setParameter(stream.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  return [stream](Buffers& buffers) {
    ZSTD_inBuffer in{buffers.in.data(), buffers.in.size(), 0};
    ZSTD_outBuffer out{buffers.out.data(), buffers.out.size(), 0};
    const std::size_t code = ZSTD_decompressStream(stream.get(), &out, &in);
    check_allocation(ZSTD_getErrorCode(code) != ZSTD_error_memory_allocation);
    buffers.advance(in.pos, out.pos);
    return Status{code != 0 && ZSTD_isError(code) == 0, code == 0};
  };
}

struct Format {
  const char* name = nullptr;  // null for a file that is not compressed
  Codec (*make_codec)() = nullptr;
};

Format format_of(SharedReader& reader) {
  const std::string magic = peek(reader, 4);
  if (magic.starts_with("\x1F\x8B\x08")) return {"gzip", gzip_codec};
  if (magic == "\xFD\x37zX") return {"xz", xz_codec};
  // pzstd starts with a skippable frame.
  if (magic == "\x28\xB5\x2F\xFD" || magic == "\x50\x2A\x4D\x18") return {"zstd", zstd_codec};
  if (!magic.starts_with("BZh")) return {};
  // A text could start with BZh too, so the magic number of a block or of the stream's end must follow.
  const std::string more = peek(reader, 10);
  return more.ends_with("1AY&SY") || more.ends_with("\x17rE8P\x90") ? Format{"bzip2", bzip2_codec} : Format{};
}

class Unpacker final : public Filter {
 public:
  Unpacker(SharedReader source, Format format) : Filter(std::move(source)), format_(format) {}

  u64 read(u64 /*offset*/, Span<std::byte> to) override {
    buffers_.out = to = to.slice(0, u64{1} << 30);  // some of the libraries count in 32 bits
    while (buffers_.out.size() == to.size() && !to.empty() && step()) continue;
    return to.size() - buffers_.out.size();
  }

  // Checksums come last, so even a caller that stops early must read to the end to detect damage.
  void finish() override {
    std::vector<std::byte> dropped(input_.size());
    while (read(0, {dropped.data(), dropped.size()}) != 0) continue;
  }

 private:
  // Returns false at the end. Reading a pipe may block, so it is put off until the codec has no more output.
  bool step() {
    if (buffers_.in.empty() && !buffers_.input_ended && (needs_input_ || !codec_)) {
      buffers_.in = {input_.data(), source().read(offset_, {input_.data(), input_.size()})};
      offset_ += buffers_.in.size();
      buffers_.input_ended = buffers_.in.empty();
    }
    if (!codec_) {
      while (!buffers_.in.empty() && buffers_.in[0] == std::byte{0}) buffers_.advance(1, 0);  // padding
      if (buffers_.in.empty()) return !buffers_.input_ended;
      codec_ = format_.make_codec();
    }

    const u64 room = buffers_.out.size();
    const Status status = codec_(buffers_);
    needs_input_ = !buffers_.out.empty();
    if (!status.running && !status.ended) reject("{} is a damaged {} file", name(), format_.name);
    if (status.ended) codec_ = nullptr;
    if (codec_ && buffers_.input_ended && buffers_.out.size() == room)
      reject("{} is cut short or damaged: its {} data has no end", name(), format_.name);
    return true;
  }

  Format format_;
  Codec codec_;  // null between members
  std::vector<std::byte> input_ = std::vector<std::byte>(u64{256} << 10);
  Buffers buffers_;
  u64 offset_ = 0;
  bool needs_input_ = true;
};

}  // namespace

SharedReader unpacked(SharedReader reader) {
  const Format format = format_of(reader);
  return format.name == nullptr ? reader : std::make_shared<Unpacker>(std::move(reader), format);
}

bool is_compressed(SharedReader& reader) { return format_of(reader).name != nullptr; }

}  // namespace tally::datasets

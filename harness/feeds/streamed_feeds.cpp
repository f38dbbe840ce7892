// The feeds that call a variant once per window, and merge its outputs on the host.

#include "harness/feeds/feed.hpp"

#include "harness/api/parallel.hpp"
#include "harness/feeds/streamer.hpp"
#include "harness/machine/caches.hpp"
#include "harness/machine/device.hpp"
#include "harness/machine/mapping.hpp"
#include "harness/machine/stopwatch.hpp"
#include "harness/machine/team.hpp"

namespace tally {
namespace {

constexpr const char* file_name = "the input's temporary file";

class StreamedFeed final : public Feed {
 public:
  // `evict` brings the source's bytes up to date, and removes them from the caches.
  StreamedFeed(const PreparedInput& prepared, const VariantConfig& config,
               std::unique_ptr<InputSource> source, std::function<void()> evict)
      : source_(std::move(source)),
        streamer_(prepared.problem(), config, prepared.data().setup, *source_),
        evict_(std::move(evict)) {}

  void prepare() override {
    merged_ = {};
    streamer_.instance().poison_output();
    if (instance().on_device()) evict_device_cache();
    evict_();
    if (instance().on_device()) device::wait_for_device();
    wake_team(streamer_.threads());
  }

  double run() override {
    const Stopwatch watch;
    merged_ = streamer_.run();
    return watch.ns();
  }

  const VariantInstance& instance() const override { return streamer_.instance(); }
  int threads() const override { return source_->threads() == 1 ? 1 : streamer_.threads(); }
  const AnyResult* merged() const override { return &merged_; }

 private:
  std::unique_ptr<InputSource> source_;
  Streamer streamer_;
  std::function<void()> evict_;
  AnyResult merged_;
};

// A CPU variant's file is read by the variant's own threads, and a GPU variant's by all.
std::unique_ptr<InputSource> open_file(PreparedInput& prepared, const VariantConfig& config, u64 items,
                                       ReadMethod method, bool cached) {
  const int threads = config.space() == Space::device ? available_threads() : config.threads;
  return file_source(prepared.problem(),
                     {prepared.in_file().path(), file_name, method, threads, items, cached});
}

// A mapping of the file's pages in the page cache, through which they can be flushed from the CPU's caches.
struct CachedPages {
  CachedPages(const std::string& path, u64 bytes) : file(path, file_name), mapping(file, 0, bytes) {}

  InputFile file;
  Mapping mapping;
};

}  // namespace

std::unique_ptr<Feed> pinned_ring_feed(PreparedInput& prepared, const VariantConfig& config, u64 items) {
  const Problem& problem = prepared.problem();
  const AnyInput host = prepared.prefix(Space::host, items);
  return std::make_unique<StreamedFeed>(prepared, config, memory_source(problem, host, available_threads()),
                                        [&prepared, host] {
                                          evict_columns(prepared.problem(), host);
                                          prepared.publish(Space::host);
                                        });
}

std::unique_ptr<Feed> cached_file_feed(PreparedInput& prepared, const VariantConfig& config, u64 items,
                                       ReadMethod method) {
  const auto pages =
      std::make_shared<CachedPages>(prepared.in_file().path(), items * prepared.problem().item_bytes());
  return std::make_unique<StreamedFeed>(prepared, config, open_file(prepared, config, items, method, true),
                                        [&prepared, pages] {
                                          prepared.publish_file();
                                          evict_from_host_caches(pages->mapping.bytes());
                                        });
}

std::unique_ptr<Feed> cold_file_feed(PreparedInput& prepared, const VariantConfig& config, u64 items) {
  return std::make_unique<StreamedFeed>(
      prepared, config, open_file(prepared, config, items, ReadMethod::parallel, false), [&prepared] {
        prepared.publish_file();
        prepared.in_file().drop_from_cache();
      });
}

}  // namespace tally

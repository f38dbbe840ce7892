// Views an array of any address and size through linear textures. A texture needs an aligned address and has
// a maximum size, so the view is a head, any number of textures, and a tail.
#pragma once

#include <algorithm>
#include <vector>

#include "harness/api/cuda/check.cuh"
#include "harness/api/resources.hpp"

namespace tally {

// `Texel` is a CUDA vector of T, such as float4.
template <class T, class Texel>
class TextureView {
 public:
  struct Piece {
    cudaTextureObject_t texture;
    u32 texels;
    u64 start;  // the index of its first element in the array
  };

  explicit TextureView(const DeviceLimits& device) : device_(device) {}
  TextureView(const TextureView&) = delete;
  TextureView& operator=(const TextureView&) = delete;
  ~TextureView() { release(); }

  // Call it with each input, since a constructor never sees one. Binding the same span again is free.
  void bind(Span<const T> array, Stream stream) {
    if (array.data() == array_.data() && array.size() == array_.size()) return;
    if (!pieces_.empty()) TALLY_CUDA(cudaStreamSynchronize(stream));  // kernels may still use them
    release();
    head_ = array.head_size(device_.texture_alignment);
    texels_ = (array.size() - head_) / per_texel;
    const u64 step = device_.texture_alignment / sizeof(Texel);
    const u64 most = device_.texture_elements / step * step;
    for (u64 first = 0; first < texels_; first += most) {
      add_piece(array, head_ + first * per_texel, static_cast<u32>(std::min(most, texels_ - first)));
    }
    array_ = array;
  }

  // Calls `visit(piece, head, tail)` for each texture, or once with an empty piece if there is none. Only the
  // first call gets the head and the tail, which are the elements before and after the textures.
  template <class Visit>
  void for_each_piece(Visit visit) const {
    visit(pieces_.empty() ? Piece{} : pieces_[0], array_.slice(0, head_),
          array_.slice(head_ + texels_ * per_texel, array_.size()));
    for (std::size_t i = 1; i < pieces_.size(); ++i) visit(pieces_[i], Span<const T>(), Span<const T>());
  }

 private:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a texel may be one element
  static constexpr u64 per_texel = sizeof(Texel) / sizeof(T);

  void add_piece(Span<const T> array, u64 start, u32 texels) {
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear.devPtr = const_cast<T*>(&array[start]);
    resource.res.linear.desc = cudaCreateChannelDesc<Texel>();
    resource.res.linear.sizeInBytes = u64{texels} * sizeof(Texel);
    cudaTextureDesc reading{};
    reading.readMode = cudaReadModeElementType;
    cudaTextureObject_t texture = 0;
    TALLY_CUDA(cudaCreateTextureObject(&texture, &resource, &reading, nullptr));
    pieces_.push_back({texture, texels, start});
  }

  void release() {
    for (const Piece& piece : pieces_)
      warn_cuda(cudaDestroyTextureObject(piece.texture), "destroying a texture");
    pieces_.clear();
    array_ = {};
  }

  DeviceLimits device_;
  Span<const T> array_;
  u64 head_ = 0;
  u64 texels_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace tally

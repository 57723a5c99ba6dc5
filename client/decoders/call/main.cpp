#include "client/decoders/call/wire.h"
#include "client/platform/confinement/confinement.h"
#include "client/platform/process.h"

#include <vpx/vp8dx.h>
#include <vpx/vpx_decoder.h>

#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

/// Several times what the largest picture takes.
constexpr qint64 CallDecoderMemory = qint64{320} << 20;

bool give(const vpx_image_t& image) {
    const sotto::decoders::PlanesHeader header{static_cast<int>(image.d_w), static_cast<int>(image.d_h)};
    std::fwrite(&header, sizeof header, 1, stdout);
    for (const int plane : {VPX_PLANE_Y, VPX_PLANE_U, VPX_PLANE_V}) {
        const int shift = plane == VPX_PLANE_Y ? 0 : 1;
        for (std::ptrdiff_t line = 0; line < (header.height + shift) >> shift; ++line)
            std::fwrite(image.planes[plane] + line * image.stride[plane], (header.width + shift) >> shift, 1,
                        stdout);
    }
    return std::fflush(stdout) == 0;
}

} // namespace

int main() {
    sotto::platform::prepareProcess();
    sotto::platform::widenOutputPipe();
    std::vector<char> buffer(std::size_t{512} * 1024);
    std::setvbuf(stdout, buffer.data(), _IOFBF, buffer.size());
    vpx_codec_ctx_t codec{};
    bool isWell = sotto::platform::confine(CallDecoderMemory) &&
                  vpx_codec_dec_init(&codec, vpx_codec_vp8_dx(), nullptr, 0) == VPX_CODEC_OK;
    std::vector<std::uint8_t> frame;
    for (std::uint32_t size = 0; isWell && std::fread(&size, sizeof size, 1, stdin) == 1;) {
        frame.resize(size);
        vpx_codec_iter_t place = nullptr;
        isWell = std::fread(frame.data(), size, 1, stdin) == 1 &&
                 vpx_codec_decode(&codec, frame.data(), size, nullptr, 0) == VPX_CODEC_OK;
        const vpx_image_t* image = isWell ? vpx_codec_get_frame(&codec, &place) : nullptr;
        isWell = image != nullptr && give(*image);
    }
    std::_Exit(isWell ? EXIT_SUCCESS : EXIT_FAILURE);
}

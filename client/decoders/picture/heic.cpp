#include "client/decoders/picture/heic.h"

#include <QColorSpace>
#include <QScopeGuard>

#include <libheif/heif.h>

namespace sotto::decoders {

void loadHeicCodecs() {
    heif_init(nullptr);
}

QImage decodeHeic(ByteView file, qint64 mostPixels) {
    heif_context* context = heif_context_alloc();
    heif_image_handle* handle = nullptr;
    heif_image* decoded = nullptr;
    const auto release = qScopeGuard([&] {
        heif_image_release(decoded);
        heif_image_handle_release(handle);
        heif_context_free(context);
    });
    heif_context_set_max_decoding_threads(context, 0);
    if (heif_context_read_from_memory_without_copy(context, file.data(), file.size(), nullptr).code !=
            heif_error_Ok ||
        heif_context_get_primary_image_handle(context, &handle).code != heif_error_Ok ||
        qint64{heif_image_handle_get_width(handle)} * heif_image_handle_get_height(handle) > mostPixels ||
        heif_decode_image(handle, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, nullptr)
                .code != heif_error_Ok)
        return {};
    int stride = 0;
    const std::uint8_t* pixels = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    QImage picture =
        QImage(pixels, heif_image_get_width(decoded, heif_channel_interleaved),
               heif_image_get_height(decoded, heif_channel_interleaved), stride, QImage::Format_RGBA8888)
            .copy();
    QByteArray profile(static_cast<qsizetype>(heif_image_handle_get_raw_color_profile_size(handle)), 0);
    if (!profile.isEmpty() &&
        heif_image_handle_get_raw_color_profile(handle, profile.data()).code == heif_error_Ok)
        picture.setColorSpace(QColorSpace::fromIccProfile(profile));
    return picture;
}

} // namespace sotto::decoders

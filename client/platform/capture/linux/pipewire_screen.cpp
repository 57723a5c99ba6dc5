#include "client/platform/capture/linux/screens.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QFile>
#include <QRect>
#include <QScopeGuard>

#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>

namespace sotto::platform {
namespace {

/// Room for the largest of the parameters here.
using PodStorage = std::array<std::uint64_t, 128>;

/// A stream of video in shared memory. Its loop runs only within next().
class PipeWireScreen final : public Feed {
public:
    PipeWireScreen() {
        pw_init(nullptr, nullptr);
        m_loop = pw_loop_new(nullptr);
        m_context = m_loop != nullptr ? pw_context_new(m_loop, nullptr, 0) : nullptr;
        m_events.version = PW_VERSION_STREAM_EVENTS;
        m_events.state_changed = [](void* self, pw_stream_state, pw_stream_state state, const char*) {
            if (state == PW_STREAM_STATE_ERROR || state == PW_STREAM_STATE_UNCONNECTED)
                static_cast<PipeWireScreen*>(self)->m_hasEnded = true;
        };
        m_events.param_changed = [](void* self, std::uint32_t id, const spa_pod* format) {
            if (id == SPA_PARAM_Format && format != nullptr)
                static_cast<PipeWireScreen*>(self)->adopt(*format);
        };
        m_events.process = [](void* self) { static_cast<PipeWireScreen*>(self)->takeBuffers(); };
        // WirePlumber 0.5 leaves a stream waiting when its source goes.
        m_registryEvents.version = PW_VERSION_REGISTRY_EVENTS;
        m_registryEvents.global_remove = [](void* self, std::uint32_t id) {
            auto* screen = static_cast<PipeWireScreen*>(self);
            screen->m_hasEnded = screen->m_hasEnded || id == screen->m_node;
        };
    }
    Q_DISABLE_COPY_MOVE(PipeWireScreen)

    ~PipeWireScreen() override {
        if (m_stream != nullptr)
            pw_stream_destroy(m_stream);
        if (m_registry != nullptr)
            pw_proxy_destroy(reinterpret_cast<pw_proxy*>(m_registry));
        if (m_context != nullptr)
            pw_context_destroy(m_context);
        if (m_loop != nullptr)
            pw_loop_destroy(m_loop);
    }

    bool start(int descriptor, std::uint32_t node) {
        pw_core* core =
            m_context != nullptr ? pw_context_connect_fd(m_context, descriptor, nullptr, 0) : nullptr;
        if (core == nullptr)
            return false;
        m_stream = pw_stream_new(core, "Sotto",
                                 pw_properties_new(PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CATEGORY,
                                                   "Capture", PW_KEY_MEDIA_ROLE, "Screen",
                                                   "node.dont-fallback", "true", nullptr));
        m_registry = pw_core_get_registry(core, PW_VERSION_REGISTRY, 0);
        if (m_stream == nullptr || m_registry == nullptr)
            return false;
        m_node = node;
        pw_proxy_add_object_listener(reinterpret_cast<pw_proxy*>(m_registry), &m_registryListener,
                                     &m_registryEvents, this);
        pw_stream_add_listener(m_stream, &m_listener, &m_events, this);
        PodStorage storage{};
        spa_pod_builder builder{storage.data(), sizeof storage};
        const auto* wish = static_cast<const spa_pod*>(spa_pod_builder_add_object(
            &builder, SPA_TYPE_OBJECT_Format, SPA_PARAM_EnumFormat, SPA_FORMAT_mediaType,
            SPA_POD_Id(SPA_MEDIA_TYPE_video), SPA_FORMAT_mediaSubtype, SPA_POD_Id(SPA_MEDIA_SUBTYPE_raw),
            SPA_FORMAT_VIDEO_format,
            SPA_POD_CHOICE_ENUM_Id(5, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRx, SPA_VIDEO_FORMAT_BGRA,
                                   SPA_VIDEO_FORMAT_RGBx, SPA_VIDEO_FORMAT_RGBA)));
        // It must not fall back to another source of video, which would be a camera.
        const auto flags = static_cast<pw_stream_flags>(
            PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_MAP_BUFFERS | PW_STREAM_FLAG_DONT_RECONNECT);
        return pw_stream_connect(m_stream, PW_DIRECTION_INPUT, node, flags, &wish, 1) == 0;
    }

    Result<std::optional<RawPicture>> next() override {
        pw_loop_enter(m_loop);
        pw_loop_iterate(m_loop, 0);
        while (!m_due.hasExpired())
            pw_loop_iterate(m_loop, static_cast<int>(m_due.remainingTime()));
        pw_loop_leave(m_loop);
        m_due.setRemainingTime(ScreenInterval);
        if (m_hasEnded)
            return ErrorCode::SharingEnded;
        return std::exchange(m_fresh, std::nullopt);
    }

private:
    void adopt(const spa_pod& format) {
        spa_format_video_raw_parse(&format, &m_format);
        PodStorage storage{};
        spa_pod_builder builder{storage.data(), sizeof storage};
        std::array wishes{
            static_cast<const spa_pod*>(spa_pod_builder_add_object(
                &builder, SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers, SPA_PARAM_BUFFERS_dataType,
                SPA_POD_CHOICE_FLAGS_Int(1 << SPA_DATA_MemPtr | 1 << SPA_DATA_MemFd))),
            static_cast<const spa_pod*>(
                spa_pod_builder_add_object(&builder, SPA_TYPE_OBJECT_ParamMeta, SPA_PARAM_Meta,
                                           SPA_PARAM_META_type, SPA_POD_Id(SPA_META_VideoCrop),
                                           SPA_PARAM_META_size, SPA_POD_Int(int{sizeof(spa_meta_region)})))};
        pw_stream_update_params(m_stream, wishes.data(), wishes.size());
    }

    void takeBuffers() {
        while (pw_buffer* buffer = pw_stream_dequeue_buffer(m_stream)) {
            copy(*buffer->buffer);
            pw_stream_queue_buffer(m_stream, buffer);
        }
    }

    void copy(const spa_buffer& buffer) {
        const spa_data& data = buffer.datas[0];
        // One without pixels only moves the pointer.
        if (data.data == nullptr || data.chunk->size == 0 ||
            (data.chunk->flags & SPA_CHUNK_FLAG_CORRUPTED) != 0)
            return;
        QRect area(0, 0, static_cast<int>(m_format.size.width), static_cast<int>(m_format.size.height));
        const int stride = data.chunk->stride > 0 ? data.chunk->stride : 4 * area.width();
        // A window comes in a buffer as large as the screen.
        if (const auto* crop = static_cast<const spa_meta_region*>(
                spa_buffer_find_meta_data(&buffer, SPA_META_VideoCrop, sizeof(spa_meta_region)));
            crop != nullptr && spa_meta_region_is_valid(crop)) {
            area &=
                QRect(crop->region.position.x, crop->region.position.y,
                      static_cast<int>(crop->region.size.width), static_cast<int>(crop->region.size.height));
        }
        const qsizetype start = data.chunk->offset + qsizetype{area.y()} * stride + qsizetype{4} * area.x();
        m_pixels.resize(0);
        m_pixels.append(ByteView(static_cast<const char*>(data.data), data.maxsize)
                            .sliced(std::min<qsizetype>(start, data.maxsize)));
        const bool isRedFirst =
            m_format.format == SPA_VIDEO_FORMAT_RGBx || m_format.format == SPA_VIDEO_FORMAT_RGBA;
        m_fresh = {isRedFirst ? RawPicture::Format::Rgbx : RawPicture::Format::Bgrx, area.size(), stride,
                   m_pixels};
    }

    pw_loop* m_loop = nullptr;
    pw_context* m_context = nullptr;
    pw_stream* m_stream = nullptr;
    pw_stream_events m_events{};
    spa_hook m_listener{};
    pw_registry* m_registry = nullptr;
    pw_registry_events m_registryEvents{};
    spa_hook m_registryListener{};
    std::uint32_t m_node = 0;
    spa_video_info_raw m_format{};
    QByteArray m_pixels;
    std::optional<RawPicture> m_fresh;
    bool m_hasEnded = false;
    QDeadlineTimer m_due;
};

} // namespace

Result<std::unique_ptr<Feed>> openPipeWire(int descriptor, std::uint32_t node) {
    // An archive carries its own parts of PipeWire. A browser that is started later must not be told of them.
    const QString carried = QCoreApplication::applicationDirPath() + "/pipewire"_L1;
    const QByteArrayList variables =
        QFile::exists(carried + "/client.conf"_L1)
            ? QByteArrayList{"PIPEWIRE_CONFIG_DIR", "PIPEWIRE_MODULE_DIR", "SPA_PLUGIN_DIR"}
            : QByteArrayList();
    for (const QByteArray& name : variables)
        qputenv(name.constData(), QFile::encodeName(carried));
    const auto forget = qScopeGuard([&variables] {
        for (const QByteArray& name : variables)
            qunsetenv(name.constData());
    });
    auto screen = std::make_unique<PipeWireScreen>();
    if (!screen->start(descriptor, node))
        return ErrorCode::SharingUnavailable;
    return std::unique_ptr<Feed>(std::move(screen));
}

} // namespace sotto::platform

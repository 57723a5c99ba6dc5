#include "client/hardware/sound_system.h"

#include "client/platform/process.h"
#include "client/voice/sound/samples.h"

#include <cubeb/cubeb.h>

namespace sotto::hardware {
namespace {

/// What a microphone hears beyond this, while nobody reads it, is dropped.
constexpr qsizetype MostUnreadFrames = qsizetype{2} * voice::SampleRate;

std::shared_ptr<cubeb> connectToSound() {
    platform::prepareForMedia();
    cubeb* connection = nullptr;
    if (cubeb_init(&connection, "Sotto", nullptr) != CUBEB_OK)
        return {};
    return {connection, cubeb_destroy};
}

/// Calls `use` with each device that is plugged in.
void forEachDevice(cubeb& connection, SoundWay way,
                   const std::function<void(const cubeb_device_info&)>& use) {
    cubeb_device_collection found{};
    const auto type = way == SoundWay::Input ? CUBEB_DEVICE_TYPE_INPUT : CUBEB_DEVICE_TYPE_OUTPUT;
    if (cubeb_enumerate_devices(&connection, type, &found) != CUBEB_OK)
        return;
    for (const cubeb_device_info& device : std::span(found.device, found.count)) {
        // PulseAudio offers what each loudspeaker plays as a microphone too.
        if (device.state == CUBEB_DEVICE_STATE_ENABLED && !ByteView(device.device_id).endsWith(".monitor"))
            use(device);
    }
    cubeb_device_collection_destroy(&connection, &found);
}

/// Where no sound server answers, cubeb goes on to kinds that claim a device whether there is one or not.
bool isDesktopSound(cubeb& connection) {
    const ByteView kind(cubeb_get_backend_id(&connection));
    return kind != "sndio" && kind != "alsa" && kind != "oss";
}

} // namespace

SoundStream::SoundStream(std::shared_ptr<cubeb> connection, QByteArray device, int channels)
    : m_connection(std::move(connection)), m_device(std::move(device)),
      m_frameSize(channels * qsizetype{sizeof(voice::Sample)}) {}

SoundStream::~SoundStream() {
    if (m_stream == nullptr)
        return;
    cubeb_stream_stop(m_stream);
    cubeb_stream_destroy(m_stream);
}

qsizetype SoundStream::queued() const {
    const QMutexLocker lock(&m_mutex);
    return m_queue.size();
}

bool SoundStream::read(MutableBytes bytes) {
    const QMutexLocker lock(&m_mutex);
    if (m_queue.size() < std::ssize(bytes))
        return false;
    std::memcpy(bytes.data(), m_queue.constData(), bytes.size());
    m_queue.remove(0, std::ssize(bytes));
    return true;
}

void SoundStream::write(ByteView bytes) {
    const QMutexLocker lock(&m_mutex);
    m_queue.append(bytes);
}

void SoundStream::dropQueued() {
    const QMutexLocker lock(&m_mutex);
    m_queue.truncate(0);
}

void SoundStream::exchange(const void* heard, void* toPlay, qsizetype frames) {
    const qsizetype size = frames * m_frameSize;
    const QMutexLocker lock(&m_mutex);
    if (heard != nullptr && m_queue.size() < MostUnreadFrames * m_frameSize)
        m_queue.append(static_cast<const char*>(heard), size);
    if (toPlay != nullptr) {
        const qsizetype ready = std::min(size, m_queue.size());
        std::memset(toPlay, 0, size);
        std::memcpy(toPlay, m_queue.constData(), ready);
        m_queue.remove(0, ready);
    }
}

QList<SoundDevice> SoundSystem::devices(SoundWay way) {
    if (!m_connection)
        m_connection = connectToSound();
    QList<SoundDevice> found;
    if (m_connection && isDesktopSound(*m_connection)) {
        forEachDevice(*m_connection, way, [&found](const cubeb_device_info& device) {
            const bool isDefault = (device.preferred & CUBEB_DEVICE_PREF_MULTIMEDIA) != 0;
            found.insert(isDefault ? 0 : found.size(),
                         {device.device_id, QString::fromUtf8(device.friendly_name)});
        });
    }
    // A server that has gone lists nothing. Streams keep their connection.
    if (found.isEmpty())
        m_connection.reset();
    return found;
}

QByteArray SoundSystem::find(SoundWay way, const QByteArray& wanted) {
    const QList<SoundDevice> all = devices(way);
    return std::ranges::count(all, wanted, &SoundDevice::id) > 0 ? wanted : all.value(0).id;
}

std::unique_ptr<SoundStream> SoundSystem::open(SoundWay way, const QByteArray& id, int channels,
                                               std::chrono::milliseconds buffer) {
    const QByteArray chosen = find(way, id);
    if (chosen.isEmpty())
        return {};
    std::unique_ptr<SoundStream> stream(new SoundStream(m_connection, chosen, channels));
    cubeb_stream_params format{CUBEB_SAMPLE_S16NE, voice::SampleRate, static_cast<std::uint32_t>(channels),
                               channels == 1 ? CUBEB_LAYOUT_MONO : CUBEB_LAYOUT_STEREO,
                               CUBEB_STREAM_PREF_DISABLE_DEVICE_SWITCHING};
    const auto onData = [](cubeb_stream*, void* self, const void* heard, void* toPlay, long frames) {
        static_cast<SoundStream*>(self)->exchange(heard, toPlay, frames);
        return frames;
    };
    const auto onState = [](cubeb_stream*, void* self, cubeb_state state) {
        if (state == CUBEB_STATE_ERROR)
            static_cast<SoundStream*>(self)->m_isBroken = true;
    };
    const bool isInput = way == SoundWay::Input;
    forEachDevice(*m_connection, way, [&](const cubeb_device_info& device) {
        if (cubeb_stream* opened = nullptr;
            chosen == device.device_id &&
            cubeb_stream_init(m_connection.get(), &opened, "Sotto", isInput ? device.devid : nullptr,
                              isInput ? &format : nullptr, isInput ? nullptr : device.devid,
                              isInput ? nullptr : &format,
                              static_cast<std::uint32_t>(buffer.count() * voice::SampleRate / 1000), onData,
                              onState, stream.get()) == CUBEB_OK)
            stream->m_stream = opened;
    });
    return stream->m_stream != nullptr && cubeb_stream_start(stream->m_stream) == CUBEB_OK ? std::move(stream)
                                                                                           : nullptr;
}

} // namespace sotto::hardware

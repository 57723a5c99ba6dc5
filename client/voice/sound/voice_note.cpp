#include "client/voice/sound/voice_note.h"

#include <QBuffer>

#include <sndfile.h>

namespace sotto::voice {

QByteArray encodeVoiceNote(std::span<const Sample> samples) {
    QBuffer buffer;
    buffer.open(QIODevice::ReadWrite);
    static constexpr auto Of = [](void* device) { return static_cast<QBuffer*>(device); };
    SF_VIRTUAL_IO calls{[](void* device) -> sf_count_t { return Of(device)->size(); },
                        [](sf_count_t offset, int whence, void* device) -> sf_count_t {
                            const qint64 origin = whence == SEEK_CUR   ? Of(device)->pos()
                                                  : whence == SEEK_END ? Of(device)->size()
                                                                       : 0;
                            return Of(device)->seek(origin + offset) ? origin + offset : -1;
                        },
                        [](void* into, sf_count_t size, void* device) -> sf_count_t {
                            return Of(device)->read(static_cast<char*>(into), size);
                        },
                        [](const void* from, sf_count_t size, void* device) -> sf_count_t {
                            return Of(device)->write(static_cast<const char*>(from), size);
                        },
                        [](void* device) -> sf_count_t { return Of(device)->pos(); }};
    SF_INFO format{.samplerate = SampleRate, .channels = 1, .format = SF_FORMAT_OGG | SF_FORMAT_OPUS};
    SNDFILE* sound = sf_open_virtual(&calls, SFM_WRITE, &format, &buffer);
    if (sound == nullptr)
        return {};
    const bool isWritten = sf_write_short(sound, samples.data(), std::ssize(samples)) == std::ssize(samples);
    return sf_close(sound) == 0 && isWritten ? buffer.data() : QByteArray();
}

QByteArray waveformOf(std::span<const Sample> samples, qsizetype count) {
    std::vector<int> peaks(count);
    for (qsizetype index = 0; index < std::ssize(samples); ++index) {
        int& peak = peaks[index * count / std::ssize(samples)];
        peak = std::max(peak, std::abs(samples[index]));
    }
    const int loudest = std::max(std::ranges::max(peaks), 1);
    QByteArray waveform;
    for (const int peak : peaks)
        waveform.append(static_cast<char>(peak * 255 / loudest));
    return waveform;
}

} // namespace sotto::voice

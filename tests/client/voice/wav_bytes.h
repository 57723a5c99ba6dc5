#pragma once

#include "common/base/bytes.h"
#include "tests/client/voice/tones.h"

#include <QDataStream>
#include <QFile>

namespace sotto::test {

struct WavFormat {
    int rate = voice::SampleRate;
    int channels = 1;
    /// 32 stands for floating point.
    int bits = 16;
};

/// A WAV file with `sound` in every channel, and a comment before it as recorders write one.
inline QByteArray wavBytes(SoundView sound, const WavFormat& format) {
    QByteArray data;
    QDataStream samples(&data, QIODevice::WriteOnly);
    samples.setByteOrder(QDataStream::LittleEndian);
    samples.setFloatingPointPrecision(QDataStream::SinglePrecision);
    for (std::size_t index = 0; index < sound.size() * format.channels; ++index) {
        const voice::Sample sample = sound[index / format.channels];
        if (format.bits == 8)
            samples << static_cast<quint8>(sample / 256 + 128);
        else if (format.bits == 16)
            samples << sample;
        else if (format.bits == 24)
            samples << quint8{0} << sample;
        else
            samples << static_cast<float>(sample) / 32768;
    }

    QByteArray file;
    QDataStream out(&file, QIODevice::WriteOnly);
    out.setByteOrder(QDataStream::LittleEndian);
    const auto chunk = [&out](ByteView name, qsizetype size) -> QDataStream& {
        out.writeRawData(name.data(), static_cast<int>(name.size()));
        return out << static_cast<quint32>(size);
    };
    const int frameBytes = format.channels * format.bits / 8;
    chunk("RIFF", 62 + data.size());
    chunk("WAVEfmt ", 16) << static_cast<quint16>(format.bits == 32 ? 3 : 1)
                          << static_cast<quint16>(format.channels) << format.rate << format.rate * frameBytes
                          << static_cast<quint16>(frameBytes) << static_cast<quint16>(format.bits);
    chunk("LIST", 18);
    chunk("INFOICMT", 6).writeRawData("notes", 6);
    chunk("data", data.size());
    return file + data;
}

[[nodiscard]] inline bool writeFile(const QString& path, const QByteArray& bytes) {
    QFile file(path);
    return file.open(QIODevice::WriteOnly) && file.write(bytes) == bytes.size();
}

} // namespace sotto::test

#include "client/gui/media/microphone_access.h"

#include "client/voice/sound/samples.h"
#include "common/base/literals.h"

#include <QLibrary>

namespace sotto::gui {
namespace {

// From PulseAudio's "simple" interface. Its library comes with the one that Qt Multimedia loads.
constexpr int PulseRecord = 2;
constexpr int PulseSigned16 = 3;
constexpr int PulseNoServer = 6;

struct PulseSampleSpec {
    int format = PulseSigned16;
    std::uint32_t rate = voice::SampleRate;
    std::uint8_t channels = 1;
};

using PulseOpen = void* (*)(const char* server, const char* program, int direction, const char* device,
                            const char* stream, const PulseSampleSpec* spec, const void* channelMap,
                            const void* buffering, int* error);
using PulseClose = void (*)(void* stream);

} // namespace

bool isRefused(const QAudioDevice& microphone) {
    QLibrary pulse(u"pulse-simple"_s, 0);
    const auto open = reinterpret_cast<PulseOpen>(pulse.resolve("pa_simple_new"));
    const auto close = reinterpret_cast<PulseClose>(pulse.resolve("pa_simple_free"));
    if (!open || !close)
        return false;
    const PulseSampleSpec spec;
    int error = 0;
    void* stream = open(nullptr, "Sotto", PulseRecord, microphone.id().constData(), "Microphone", &spec,
                        nullptr, nullptr, &error);
    if (stream)
        close(stream);
    // Without a server, Qt has found the device by other means.
    return !stream && error != PulseNoServer;
}

} // namespace sotto::gui

#include "profiling/voice/parts.h"

namespace sotto::bench {
namespace {

const std::vector<std::pair<QString, void (*)(const VoiceRun&)>>& voiceParts() {
    static const std::vector<std::pair<QString, void (*)(const VoiceRun&)>> parts{
        {u"delay"_s, measureDelay},       {u"devices"_s, measureDeviceDelay},
        {u"quality"_s, measureQuality},   {u"forwarding"_s, measureForwarding},
        {u"client"_s, measureClientLoad}, {u"codecs"_s, measureCodecs},
        {u"ciphers"_s, measureCiphers}};
    return parts;
}

} // namespace

Suite voiceSuite() {
    QStringList names;
    for (const auto& [name, measure] : voiceParts())
        names.append(name);
    const auto measureAll = [names](const SuiteContext& context) {
        const QStringList chosen = context.chosen(names);
        const std::chrono::seconds duration(context.number(u"seconds"_s, 1, 25));
        const VoiceRun run{context.provider, context.report, synthesizeSentences(), duration};
        for (const auto& [name, measure] : voiceParts()) {
            if (chosen.contains(name))
                measure(run);
        }
    };
    return {u"voice"_s,
            u"Measures a call's delay, intelligibility and cost, with speech from espeak-ng."_s,
            {partOption(names),
             {u"seconds"_s, u"Length of each measurement in real time (default 4)."_s, u"N"_s, u"4"_s}},
            measureAll};
}

} // namespace sotto::bench

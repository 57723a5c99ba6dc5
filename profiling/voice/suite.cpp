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
        const QString only = context.arguments.value(u"only"_s);
        if (!only.isEmpty() && !names.contains(only))
            throw UsageFailure(u"There is no part '%1'. Choose one of: %2."_s.arg(only, names.join(", "_L1)));
        const std::chrono::seconds duration(context.number(u"seconds"_s, 1, 25));
        const VoiceRun run{context.provider, context.report, synthesizeSentences(), duration};
        for (const auto& [name, measure] : voiceParts()) {
            if (only.isEmpty() || only == name)
                measure(run);
        }
    };
    return {u"voice"_s,
            u"Measures a call's delay, intelligibility and cost, with speech from espeak-ng."_s,
            {{u"only"_s, u"Run one part: %1."_s.arg(names.join(", "_L1)), u"PART"_s},
             {u"seconds"_s, u"Length of each measurement in real time (default 4)."_s, u"N"_s, u"4"_s}},
            measureAll};
}

} // namespace sotto::bench

#include "client/voice/video/y4m_file.h"
#include "profiling/video/video_parts.h"

namespace sotto::bench {
namespace {

constexpr QSize FootageSize(1280, 720);
constexpr int FootageFrames = 120;
constexpr int VideoMembers = 9;

constexpr std::array<std::pair<QLatin1StringView, void (*)(const VideoRun&)>, 5> VideoParts{
    {{"clear"_L1, measureClearPath},
     {"loss"_L1, measureLossyPath},
     {"drop"_L1, measureNarrowingPath},
     {"client"_L1, measureGridLoad},
     {"screen"_L1, measureSharedScreen}}};

Footage readFootage(const QString& path) {
    const auto file = voice::Y4mReader::open(path);
    if (!file)
        throw UsageFailure(u"%1 is not a Y4M file that can be played (%2)."_s.arg(path, file.error().detail));
    Footage footage;
    while (footage.size() < FootageFrames)
        footage.push_back(valueOf((*file)->read()).scaled(FootageSize));
    return footage;
}

} // namespace

Suite videoSuite() {
    QStringList names;
    for (const auto& [name, measure] : VideoParts)
        names.append(name);
    const auto measureAll = [names](const SuiteContext& context) {
        const QStringList chosen = context.chosen(names);
        const std::chrono::seconds duration(context.number(u"seconds"_s, 3, 120));
        const QString input = context.arguments.value(u"input"_s);
        const auto footage = std::make_shared<Footage>(input.isEmpty() ? landscape(FootageSize, FootageFrames)
                                                                       : readFootage(input));
        const Population population(context.provider, VideoMembers, VideoMembers);
        const SottoSubject server(population, usableCores().back());
        const VideoRun run{context.provider, context.report,        server,
                           footage,          synthesizeSentences(), duration};
        for (const auto& [name, measure] : VideoParts) {
            if (chosen.contains(name))
                measure(run);
        }
    };
    return {u"video"_s,
            u"Measures the delay, quality and cost of a call's video, on good and bad links."_s,
            {partOption(names),
             {u"seconds"_s, u"Length of each measurement (default 12)."_s, u"N"_s, u"12"_s},
             {u"input"_s, u"Send this file's first 120 frames, and not a drawn landscape."_s, u"FILE.y4m"_s}},
            measureAll};
}

} // namespace sotto::bench

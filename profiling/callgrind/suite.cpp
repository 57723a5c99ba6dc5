#include "profiling/harness/suite.h"

#include "profiling/callgrind/budgets.h"
#include "profiling/callgrind/valgrind.h"

#include <QCoreApplication>

#include <cmath>

namespace sotto::bench {
namespace {

constexpr qsizetype CalleesShown = 5;
constexpr qsizetype CalleeWidth = 80;

QList<Scenario> scenariosFrom(const QString& prefix) {
    QList<Scenario> scenarios = messageScenarios() + registryScenarios();
    scenarios.removeIf([&](const Scenario& scenario) { return !scenario.name.startsWith(prefix); });
    if (scenarios.isEmpty())
        throw UsageFailure(
            u"No figure starts with '%1'. Run without --only to see their names."_s.arg(prefix));
    return scenarios;
}

/// Gives the Ir for a call.
double reportScenario(Report& report, const Scenario& scenario, const Profile& profile, double calls) {
    ensure(profile.instructions > 0,
           "Callgrind counted nothing. Build sotto-bench without stripping its symbols.");
    const auto perCall = [calls](qint64 total) { return std::round(static_cast<double>(total) / calls); };
    report.heading(scenario.title);
    report.figure(scenario.name, perCall(profile.instructions), u"Ir"_s,
                  scenario.earlier > 0 ? "the earlier messenger: "_L1 + readable(scenario.earlier)
                                       : QString());
    // Callgrind counts calls outside counted() too, so this is exact only where a step does nothing else.
    if (scenario.name.startsWith("encrypt_and_tag."_L1))
        report.figure(scenario.name.chopped(2) + "allocations"_L1,
                      static_cast<double>(profile.ownAllocations) / calls, u"calls"_s,
                      u"outside the crypto library"_s);
    for (const Profile::Callee& callee : profile.callees.mid(0, CalleesShown)) {
        if (perCall(callee.instructions) > 0)
            report.note(u"%1  %2"_s.arg(readable(perCall(callee.instructions)), 9)
                            .arg(callee.name.left(CalleeWidth)));
    }
    return perCall(profile.instructions);
}

void reportComparisons(Report& report, const Counts& counts) {
    report.heading(u"Comparisons"_s);
    for (const QString& name : {u"encrypt_and_tag"_s, u"encrypt_and_tag.mbedtls"_s}) {
        const double inPlace = counts[name + ".ir"_L1];
        const double stream = counts[name + ".stream_ir"_L1];
        if (inPlace > 0 && stream > 0)
            report.figure(name + ".fraction_of_stream"_L1, inPlace / stream, u"ratio"_s);
    }
    for (const QString& name :
         {u"registry.list"_s, u"registry.first_list"_s, u"registry.register"_s, u"registry.remove"_s}) {
        const double few = counts[u"%1.%2.ir"_s.arg(name).arg(RegistrySizes.front())];
        const double many = counts[u"%1.%2.ir"_s.arg(name).arg(RegistrySizes.back())];
        if (few == 0 || many == 0)
            continue;
        report.figure(name + ".ir"_L1, std::max(few, many), u"Ir"_s, u"the higher of the two sizes"_s);
        report.figure(name + ".growth"_L1, many / few, u"ratio"_s, u"100,000 clients against 1,000"_s);
    }
    report.note(
        u"Not like for like: the earlier messenger gives no message size, list size or compiler flags,"_s);
    report.note(u"and has no ratchet. Valgrind hides SHA-NI and VAES, so Ir does not compare libraries."_s);
}

void runCallgrindSuite(const SuiteContext& context) {
    const QCommandLineParser& arguments = context.arguments;
    const int calls = context.number(u"calls"_s, 1, 1'000'000);
    const QString only = arguments.value(u"only"_s);
    const QList<Scenario> scenarios = scenariosFrom(only);
    if (arguments.isSet(u"inside-valgrind"_s)) {
        playScenarios(scenarios, context.provider, calls);
        return;
    }

    const Budgets limits(arguments.value(u"check"_s));
    const QString toolchain = toolchainOf(context.provider);
    if (arguments.isSet(u"check"_s))
        limits.check(toolchain,
                     {}); // fails now, and not after the long run, if there is nothing to check against
    const QDir folder(QDir(arguments.value(u"output"_s)).absolutePath());
    folder.mkpath(u"."_s);
    const auto profiles = profileSelf(
        {u"callgrind"_s, u"--inside-valgrind"_s, u"--calls"_s, QString::number(calls), u"--only"_s, only},
        folder);

    Counts counts;
    for (const Scenario& scenario : scenarios)
        counts[scenario.name] =
            reportScenario(context.report, scenario, profiles[scenario.name], scenario.callsOutOf(calls));
    reportComparisons(context.report, counts);
    context.report.heading(u"Profiles"_s);
    context.report.note("kcachegrind "_L1 + folder.filePath("callgrind.out."_L1 + scenarios.first().name));

    if (arguments.isSet(u"check"_s))
        limits.check(toolchain, counts);
    if (arguments.isSet(u"record"_s))
        Budgets(arguments.value(u"record"_s)).record(toolchain, counts);
}

} // namespace

Suite callgrindSuite() {
    QCommandLineOption inside(u"inside-valgrind"_s);
    inside.setFlags(QCommandLineOption::HiddenFromHelp);
    const QString folder = QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../callgrind"_L1);
    return {u"callgrind"_s,
            u"Counts the instructions of the message path and the registry under Callgrind."_s,
            {{u"only"_s, u"Count only the figures whose names start with PREFIX."_s, u"PREFIX"_s},
             {u"calls"_s, u"Calls to each function (default 10000)."_s, u"N"_s, u"10000"_s},
             {u"output"_s, u"Where to leave the profiles (default: callgrind/ in the build folder)."_s,
              u"DIR"_s, folder},
             {u"check"_s, u"Fail if a count is over its budget in FILE."_s, u"FILE"_s},
             {u"record"_s, u"Write budgets for this toolchain to FILE."_s, u"FILE"_s},
             inside},
            runCallgrindSuite};
}

} // namespace sotto::bench

#include "profiling/harness/command_line.h"

#include <QCoreApplication>

#include <algorithm>

namespace sotto::bench {
namespace {

/// The first argument that is not an option names the suite, whose options the parser must know.
const Suite* chosenSuite(const QStringList& arguments, const QList<Suite>& suites) {
    const auto word = std::find_if(arguments.begin() + 1, arguments.end(),
                                   [](const QString& argument) { return !argument.startsWith(u'-'); });
    if (word == arguments.end())
        return nullptr;
    const auto suite = std::ranges::find(suites, *word, &Suite::name);
    if (suite == suites.end())
        throw UsageFailure(u"There is no suite '%1'. Run sotto-bench --help for the list."_s.arg(*word));
    return &*suite;
}

QString overview(const QList<Suite>& suites) {
    QString text = u"Measures Sotto. `sotto-bench SUITE --help` lists a suite's options.\n\nSuites:"_s;
    for (const Suite& suite : suites)
        text += u"\n  %1 %2"_s.arg(suite.name, -10).arg(suite.summary);
    return text;
}

void declareOptions(QCommandLineParser& parser, const Suite* suite, const QList<Suite>& suites) {
    parser.setApplicationDescription(suite != nullptr ? suite->summary : overview(suites));
    parser.addPositionalArgument(suite != nullptr ? suite->name : u"SUITE"_s, u"What to measure."_s);
    parser.addOptions({{{u"h"_s, u"help"_s}, u"Print this help."_s},
                       {u"version"_s, u"Print the version, and which library does what."_s},
                       {u"json"_s, u"Print each figure as one object: name, value and unit."_s}});
    if (suite != nullptr)
        parser.addOptions(suite->options);
}

void dispatch(const QStringList& arguments, const QList<Suite>& suites) {
    const Suite* suite = chosenSuite(arguments, suites);
    QCommandLineParser parser;
    declareOptions(parser, suite, suites);
    if (!parser.parse(arguments))
        throw UsageFailure(parser.errorText() + u" Run sotto-bench --help."_s);

    QTextStream output(stdout);
    if (parser.isSet(u"help"_s)) {
        output << parser.helpText();
        return;
    }
    const auto provider = crypto::Provider::fromEnvironment();
    if (!provider)
        throw Failure(provider.error().detail);
    if (parser.isSet(u"version"_s)) {
        output << "sotto-bench " << QCoreApplication::applicationVersion() << '\n'
               << provider->description() << '\n';
        return;
    }
    if (suite == nullptr || parser.positionalArguments().size() != 1)
        throw UsageFailure(u"sotto-bench runs exactly one suite. Run sotto-bench --help for the list."_s);
    Report report(output, parser.isSet(u"json"_s) ? Report::Format::Json : Report::Format::Text);
    suite->run({*provider, parser, report});
}

int complain(const Failure& failure, int exitCode) {
    QTextStream(stderr) << failure.what() << Qt::endl;
    return exitCode;
}

} // namespace

int runCommandLine(const QStringList& arguments, const QList<Suite>& suites) {
    try {
        dispatch(arguments, suites);
        return 0;
    } catch (const UsageFailure& failure) {
        return complain(failure, 2);
    } catch (const Failure& failure) {
        return complain(failure, 1);
    }
}

} // namespace sotto::bench

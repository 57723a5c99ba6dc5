#include "client/rsa/invocation.h"

#include "common/crypto/rsa_key_file.h"

#include <QCommandLineParser>
#include <QThread>

#include <unistd.h>

namespace sotto::rsa {
namespace {

constexpr int MostThreads = 256;

constexpr ByteView Help = R"(Usage: sotto-rsa keygen [-o KEY.pem] [--bits N] [--no-passphrase]
  or:  sotto-rsa public -k KEY.pem [-o OUT]
  or:  sotto-rsa encrypt -k KEY.pem [-i IN] [-o OUT] [--sign KEY.pem | --legacy] [--threads N]
  or:  sotto-rsa decrypt -k KEY.pem [-i IN] [-o OUT] [--verify KEY.pem | --legacy] [--threads N]

Encrypts a file to an RSA key, every block with RSA-OAEP, on all cores.

Commands:
  keygen                  Write a private key, and its public key beside it as KEY.pub.pem.
  public                  Print the public key of a private one.
  encrypt                 Encrypt IN to the key.
  decrypt                 Decrypt IN with the private key.

Options:
  -k, --key FILE          The recipient's key in PEM form, of 2048 to 8192 bits.
                          decrypt needs the private key; encrypt takes either.
  -i, --input FILE        What to read. The default, -, is standard input.
  -o, --output FILE       What to write. The default, -, is standard output.
  --sign FILE             Sign with this private key.
  --verify FILE           Decrypt only what this key has signed.
  --legacy                Write or accept rsautl's format, which is not authenticated.
  --threads N             From 1 to 256. The default is one for each core.
  --bits N                The size of a new key. The default is 3072.
  --no-passphrase         Leave a new key unencrypted.
  --passphrase-file FILE  Take the keys' passphrase from the first line of FILE,
                          and not from SOTTO_PASSPHRASE or the terminal.
  -h, --help              Show this text.
  --version               Show the version and the cryptographic libraries.

Exit codes: 0 done, 1 refused or failed, 2 wrong usage.
)";

struct Syntax {
    QLatin1StringView name;
    Command command;
    /// Those that it takes, by long name.
    QLatin1StringView options;
};

constexpr std::array Syntaxes{
    Syntax{"encrypt"_L1, Command::Encrypt, "key input output passphrase-file threads sign legacy"_L1},
    Syntax{"decrypt"_L1, Command::Decrypt, "key input output passphrase-file threads verify legacy"_L1},
    Syntax{"keygen"_L1, Command::Keygen, "key output passphrase-file bits no-passphrase"_L1},
    Syntax{"public"_L1, Command::Public, "key output passphrase-file"_L1},
};

QList<QCommandLineOption> allOptions() {
    const auto valued = [](const QStringList& names, const QString& standard = {}) {
        return QCommandLineOption(names, {}, u"value"_s, standard);
    };
    return {valued({u"k"_s, u"key"_s}),
            valued({u"i"_s, u"input"_s}, u"-"_s),
            valued({u"o"_s, u"output"_s}, u"-"_s),
            valued({u"sign"_s}),
            valued({u"verify"_s}),
            valued({u"passphrase-file"_s}),
            valued({u"threads"_s}, QString::number(std::min(QThread::idealThreadCount(), MostThreads))),
            valued({u"bits"_s}, u"3072"_s),
            QCommandLineOption(u"legacy"_s),
            QCommandLineOption(u"no-passphrase"_s),
            QCommandLineOption(QStringList{u"h"_s, u"help"_s}),
            QCommandLineOption(u"version"_s)};
}

Error wrongUsage(const QString& cause) {
    return {ErrorCode::Malformed, cause + " See sotto-rsa --help."_L1};
}

/// These give the cause of a wrong usage, or nothing.
QString misusedOption(const Syntax& syntax, const QCommandLineParser& parser) {
    const QStringList taken = QString(syntax.options).split(u' ');
    for (const QCommandLineOption& option : allOptions()) {
        const QString name = option.names().last();
        if (!parser.isSet(name))
            continue;
        if (!taken.contains(name))
            return u"%1 does not take --%2."_s.arg(syntax.name, name);
        if (option.valueName().isEmpty())
            continue;
        if (parser.values(name).size() > 1)
            return u"--%1 was given twice, and takes one value."_s.arg(name);
        // An unset shell variable must not turn --verify off.
        if (parser.value(name).isEmpty())
            return u"--%1 has an empty value."_s.arg(name);
    }
    return {};
}

QString misusedKeygen(const Invocation& call, const QCommandLineParser& parser) {
    using crypto::RsaKeyFile;
    if (call.bits < RsaKeyFile::MinBits || call.bits > RsaKeyFile::MaxBits || call.bits % 8 != 0)
        return u"--bits takes a multiple of 8 from %1 to %2."_s.arg(RsaKeyFile::MinBits)
            .arg(RsaKeyFile::MaxBits);
    if (parser.isSet(u"key"_s) && parser.isSet(u"output"_s))
        return u"keygen takes the new key's name from -o or -k, not both."_s;
    if (call.noPassphrase && !call.passphraseFile.isEmpty())
        return u"--no-passphrase and --passphrase-file exclude each other."_s;
    return {};
}

QString misusedKeyCommand(const Invocation& call, const QCommandLineParser& parser) {
    if (call.key.isEmpty())
        return u"No key was given. Name one with -k."_s;
    if (call.command == Command::Public)
        return {};
    if (call.threads < 1 || call.threads > MostThreads)
        return u"--threads takes a whole number from 1 to %1."_s.arg(MostThreads);
    if (call.legacy && !call.signer.isEmpty())
        return u"rsautl's format has no signature. Leave out --legacy or --%1."_s.arg(
            call.command == Command::Encrypt ? u"sign" : u"verify");
    if (QStringList{call.key, call.input, call.signer}.count(u"-"_s) > 1)
        return u"Standard input can serve only one of the input and the keys. Name a file for the others."_s;
    if (!parser.isSet(u"input"_s) && ::isatty(STDIN_FILENO) != 0)
        return u"No input was given. Name a file with -i, or type the text after -i -."_s;
    if (!parser.isSet(u"output"_s) && ::isatty(STDOUT_FILENO) != 0)
        return u"The output could garble this terminal. Name a file with -o, or insist with -o -."_s;
    return {};
}

} // namespace

Result<Invocation> parseCommandLine(const QStringList& words) {
    QCommandLineParser parser;
    parser.addOptions(allOptions());
    if (!parser.parse(words))
        return wrongUsage(parser.errorText());
    if (parser.isSet(u"help"_s))
        return Invocation{Command::Help};
    if (parser.isSet(u"version"_s))
        return Invocation{Command::Version};

    const QStringList positional = parser.positionalArguments();
    if (positional.isEmpty())
        return wrongUsage(u"No command was given."_s);
    const auto syntax = std::ranges::find(Syntaxes, positional.first(), &Syntax::name);
    if (syntax == Syntaxes.end())
        return wrongUsage(u"There is no command \"%1\"."_s.arg(positional.first()));
    if (positional.size() > 1)
        return wrongUsage(
            u"\"%1\" belongs to no option. Name files with -k, -i and -o."_s.arg(positional[1]));
    if (const QString cause = misusedOption(*syntax, parser); !cause.isEmpty())
        return wrongUsage(cause);

    const auto path = [&](const QString& option) {
        // Qt takes a leading colon for one of its built-in resources.
        const QString value = parser.value(option);
        return value.startsWith(u':') ? "./"_L1 + value : value;
    };
    const bool generates = syntax->command == Command::Keygen;
    Invocation call{.command = syntax->command,
                    .key = path(u"key"_s),
                    .input = path(u"input"_s),
                    .output = path(generates && parser.isSet(u"key"_s) ? u"key"_s : u"output"_s),
                    .signer = path(parser.isSet(u"sign"_s) ? u"sign"_s : u"verify"_s),
                    .passphraseFile = path(u"passphrase-file"_s),
                    .legacy = parser.isSet(u"legacy"_s),
                    .noPassphrase = parser.isSet(u"no-passphrase"_s),
                    .threads = parser.value(u"threads"_s).toInt(),
                    .bits = parser.value(u"bits"_s).toInt()};
    const QString cause = generates ? misusedKeygen(call, parser) : misusedKeyCommand(call, parser);
    if (!cause.isEmpty())
        return wrongUsage(cause);
    return call;
}

ByteView helpText() {
    return Help;
}

} // namespace sotto::rsa

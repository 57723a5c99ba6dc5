#include "client/rsa/invocation.h"

#include "client/platform/console.h"
#include "common/arguments/arguments.h"
#include "common/crypto/rsa_key_file.h"

#include <QThread>

namespace sotto::rsa {
namespace {

constexpr int MostThreads = 256;

constexpr auto HelpStart = R"(Usage: sotto-rsa keygen [-o KEY.pem] [--bits N] [--no-passphrase]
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
)"_L1;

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

QList<Option> allOptions() {
    return {
        {u"key"_s,
         u"FILE"_s,
         u"The recipient's key in PEM form, of 2048 to 8192 bits. decrypt needs the private one."_s,
         {},
         'k'},
        {u"input"_s, u"FILE"_s, u"What to read. The default, -, is standard input."_s, u"-"_s, 'i'},
        {u"output"_s, u"FILE"_s, u"What to write. The default, -, is standard output."_s, u"-"_s, 'o'},
        {u"sign"_s, u"FILE"_s, u"Sign with this private key."_s},
        {u"verify"_s, u"FILE"_s, u"Decrypt only what this key has signed."_s},
        {u"legacy"_s, {}, u"Write or accept rsautl's format, which is not authenticated."_s},
        {u"threads"_s, u"N"_s, u"From 1 to 256. The default is one for each core."_s,
         QString::number(std::min(QThread::idealThreadCount(), MostThreads))},
        {u"bits"_s, u"N"_s, u"The size of a new key. The default is 3072."_s, u"3072"_s},
        {u"no-passphrase"_s, {}, u"Leave a new key unencrypted."_s},
        {u"passphrase-file"_s, u"FILE"_s,
         u"Take the keys' passphrase from its first line, not from SOTTO_PASSPHRASE or the terminal."_s},
    };
}

Error wrongUsage(const QString& cause) {
    return {ErrorCode::Malformed, cause + " See sotto-rsa --help."_L1};
}

/// These give the cause of a wrong usage, or nothing.
QString misusedOption(const Syntax& syntax, const Arguments& arguments) {
    const QStringList taken = QString(syntax.options).split(u' ');
    for (const Option& option : allOptions()) {
        const QString& name = option.name;
        if (!arguments.isSet(name))
            continue;
        if (!taken.contains(name))
            return u"%1 does not take --%2."_s.arg(syntax.name, name);
        if (option.value.isEmpty())
            continue;
        if (arguments.values(name).size() > 1)
            return u"--%1 was given twice, and takes one value."_s.arg(name);
        // An unset shell variable must not turn --verify off.
        if (arguments.value(name).isEmpty())
            return u"--%1 has an empty value."_s.arg(name);
    }
    return {};
}

QString misusedKeygen(const Invocation& call, const Arguments& arguments) {
    using crypto::RsaKeyFile;
    if (call.bits < RsaKeyFile::MinBits || call.bits > RsaKeyFile::MaxBits || call.bits % 8 != 0)
        return u"--bits takes a multiple of 8 from %1 to %2."_s.arg(RsaKeyFile::MinBits)
            .arg(RsaKeyFile::MaxBits);
    if (arguments.isSet(u"key"_s) && arguments.isSet(u"output"_s))
        return u"keygen takes the new key's name from -o or -k, not both."_s;
    if (call.noPassphrase && !call.passphraseFile.isEmpty())
        return u"--no-passphrase and --passphrase-file exclude each other."_s;
    return {};
}

QString misusedKeyCommand(const Invocation& call, const Arguments& arguments) {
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
    if (!arguments.isSet(u"input"_s) && platform::isTerminal(platform::StandardInput))
        return u"No input was given. Name a file with -i, or type the text after -i -."_s;
    if (!arguments.isSet(u"output"_s) && platform::isTerminal(platform::StandardOutput))
        return u"The output could garble this terminal. Name a file with -o, or insist with -o -."_s;
    return {};
}

} // namespace

Result<Invocation> parseCommandLine(const QStringList& words) {
    const auto parsed = Arguments::parse(allOptions(), words.mid(1));
    if (!parsed)
        return wrongUsage(parsed.error().detail);
    const Arguments& arguments = *parsed;
    if (arguments.isSet(u"help"_s))
        return Invocation{Command::Help};
    if (arguments.isSet(u"version"_s))
        return Invocation{Command::Version};

    const QStringList& positional = arguments.operands();
    if (positional.isEmpty())
        return wrongUsage(u"No command was given."_s);
    const auto syntax = std::ranges::find(Syntaxes, positional.first(), &Syntax::name);
    if (syntax == Syntaxes.end())
        return wrongUsage(u"There is no command \"%1\"."_s.arg(positional.first()));
    if (positional.size() > 1)
        return wrongUsage(
            u"\"%1\" belongs to no option. Name files with -k, -i and -o."_s.arg(positional[1]));
    if (const QString cause = misusedOption(*syntax, arguments); !cause.isEmpty())
        return wrongUsage(cause);

    const auto path = [&](const QString& option) {
        // Qt takes a leading colon for one of its built-in resources.
        const QString value = arguments.value(option);
        return value.startsWith(u':') ? "./"_L1 + value : value;
    };
    const bool generates = syntax->command == Command::Keygen;
    Invocation call{.command = syntax->command,
                    .key = path(u"key"_s),
                    .input = path(u"input"_s),
                    .output = path(generates && arguments.isSet(u"key"_s) ? u"key"_s : u"output"_s),
                    .signer = path(arguments.isSet(u"sign"_s) ? u"sign"_s : u"verify"_s),
                    .passphraseFile = path(u"passphrase-file"_s),
                    .legacy = arguments.isSet(u"legacy"_s),
                    .noPassphrase = arguments.isSet(u"no-passphrase"_s),
                    .threads = arguments.value(u"threads"_s).toInt(),
                    .bits = arguments.value(u"bits"_s).toInt()};
    const QString cause = generates ? misusedKeygen(call, arguments) : misusedKeyCommand(call, arguments);
    if (!cause.isEmpty())
        return wrongUsage(cause);
    return call;
}

QByteArray helpText() {
    return QString(HelpStart + helpRows(allOptions(), 26) +
                   "\nExit codes: 0 done, 1 refused or failed, 2 wrong usage.\n"_L1)
        .toUtf8();
}

} // namespace sotto::rsa

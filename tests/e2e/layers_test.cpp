#include "common/base/literals.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTest>

using namespace sotto;

/// What may include what. docs/developers/architecture.md describes the layers.
class LayersTest : public QObject {
    Q_OBJECT

    struct Source {
        QString text;
        QStringList ours;
        QStringList others;
    };

    QMap<QString, Source> m_sources;

    static QString folderOf(const QString& path) { return path.section(u'/', 0, -2); }

    static bool matches(const QString& text, const char* pattern) {
        return text.contains(QRegularExpression(QString::fromLatin1(pattern)));
    }

    static bool isProduct(const QString& path) { return matches(path, "^(common|server|client)/"); }

    /// "client/core" for "client/core/inbound/inbox.h", and "server" for all of the server.
    static QString libraryOf(const QString& path) {
        return path.startsWith("server/"_L1) ? u"server"_s : path.section(u'/', 0, 1);
    }

    static QStringList librariesBelow(const QString& library) {
        static const QHash<QString, QString> direct{
            {u"common/arguments"_s, u"common/base"_s},
            {u"common/sql"_s, u"common/base"_s},
            {u"common/crypto"_s, u"common/base"_s},
            {u"common/protocol"_s, u"common/crypto"_s},
            {u"common/net"_s, u"common/protocol"_s},
            {u"server"_s, u"common/net common/sql common/arguments"_s},
            {u"client/platform"_s, u"common/base"_s},
            {u"client/text"_s, u"common/protocol"_s},
            {u"client/passphrase"_s, u"client/platform"_s},
            {u"client/rsa"_s, u"common/crypto common/arguments client/passphrase"_s},
            {u"client/e2ee"_s, u"client/text"_s},
            {u"client/store"_s, u"common/protocol common/sql client/platform"_s},
            {u"client/pictures"_s, u"common/base"_s},
            {u"client/core"_s, u"client/e2ee client/store client/pictures common/net"_s},
            {u"client/voice"_s, u"client/core client/decoders"_s},
            {u"client/hardware"_s, u"client/voice"_s},
            {u"client/cli"_s, u"client/voice client/passphrase common/arguments"_s},
            {u"client/decoders"_s, u"client/platform client/pictures"_s},
            {u"client/gui"_s, u"client/hardware client/passphrase"_s},
        };
        QStringList allowed{library};
        for (const QString& below : direct.value(library).split(u' ', Qt::SkipEmptyParts))
            allowed += librariesBelow(below);
        return allowed;
    }

    /// The includes, as "file: header", for which `isWrong` holds.
    QString includesWhere(QStringList Source::* kind,
                          const std::function<bool(const QString&, const QString&)>& isWrong) const {
        QStringList found;
        for (const auto& [file, source] : m_sources.asKeyValueRange()) {
            for (const QString& header : source.*kind) {
                if (isWrong(file, header))
                    found.append(file + ": "_L1 + header);
            }
        }
        return found.join(u"; "_s);
    }

    QStringList filesWith(const char* path, const char* text) const {
        QStringList found = m_sources.keys();
        found.removeIf([&](const QString& file) {
            return !matches(file, path) || !matches(m_sources[file].text, text);
        });
        return found;
    }

private Q_SLOTS:
    void initTestCase() {
        const QDir root(QStringLiteral(SOTTO_SOURCE_DIR));
        const QRegularExpression include(u"^#include ([<\"])(.+)[>\"]"_s,
                                         QRegularExpression::MultilineOption);
        for (const QString& top : {u"common"_s, u"server"_s, u"client"_s, u"profiling"_s, u"tests"_s}) {
            for (QDirIterator files(root.filePath(top), {u"*.h"_s, u"*.cpp"_s}, QDir::Files,
                                    QDirIterator::Subdirectories);
                 files.hasNext();) {
                QFile file(files.next());
                QVERIFY(file.open(QIODevice::ReadOnly));
                Source& source = m_sources[root.relativeFilePath(file.fileName())];
                source.text = QString::fromUtf8(file.readAll());
                for (const auto& match : include.globalMatch(source.text)) {
                    if (!match.captured(2).endsWith(".moc"_L1))
                        (match.captured(1) == u'"' ? source.ours : source.others).append(match.captured(2));
                }
            }
        }
        QVERIFY(m_sources[u"client/cli/main.cpp"_s].ours.contains("client/cli/commands.h"_L1));
    }

    void librariesIncludeOnlyThoseBelow() {
        QCOMPARE(includesWhere(&Source::ours,
                               [](const QString& file, const QString& header) {
                                   return isProduct(file) &&
                                          !librariesBelow(libraryOf(file)).contains(libraryOf(header));
                               }),
                 QString());
    }

    void foldersIncludeOnlyThoseBelow_data() {
        QTest::addColumn<QString>("order");
        QTest::newRow("client/core")
            << "api search mending enrol transfer inbound rooms sync chat outbound timeline net model";
        QTest::newRow("client/gui") << "main.cpp app features state media widgets images theme";
        QTest::newRow("server")
            << "main.cpp commands daemon setup cluster voice net routing storage registry";
    }

    void foldersIncludeOnlyThoseBelow() {
        QFETCH(const QString, order);
        const QString top = QString::fromLatin1(QTest::currentDataTag()) + u'/';
        const auto rank = [&](const QString& path) {
            return order.split(u' ').indexOf(path.mid(top.size()).section(u'/', 0, 0));
        };
        QCOMPARE(includesWhere(&Source::ours,
                               [&](const QString& file, const QString& header) {
                                   return file.startsWith(top) && header.startsWith(top) &&
                                          (rank(file) < 0 || rank(header) < rank(file));
                               }),
                 QString());
    }

    void noFoldersFormACycle() {
        QMap<QString, QSet<QString>> needs;
        for (const auto& [file, source] : m_sources.asKeyValueRange()) {
            for (const QString& header : source.ours) {
                // A program's main() stands above the folders beside it.
                if (folderOf(header) != folderOf(file) && !file.endsWith("/main.cpp"_L1))
                    needs[folderOf(file)].insert(folderOf(header));
            }
        }
        for (qsizetype before = -1; before != needs.size();) {
            before = needs.size();
            for (const QString& folder : needs.keys()) {
                if (std::ranges::none_of(needs[folder],
                                         [&](const QString& other) { return needs.contains(other); }))
                    needs.remove(folder);
            }
        }
        QVERIFY2(needs.isEmpty(), qPrintable(needs.keys().join(u' ')));
    }

    void frontEndsSeeOnlyTheApiAndNoSql() {
        QCOMPARE(includesWhere(&Source::ours,
                               [](const QString& file, const QString& header) {
                                   return matches(file, "^client/(gui|cli)/") &&
                                          matches(header,
                                                  "^(client/core/(?!api/)|client/store/|common/sql/)");
                               }),
                 QString());
        QStringList reached = filesWith("^client/core/api/.*h$", "namespace");
        QVERIFY(reached.size() > 10);
        for (qsizetype next = 0; next < reached.size(); ++next) {
            const QString header = reached[next];
            reached += m_sources[header].ours;
            reached.removeDuplicates();
        }
        QCOMPARE(reached.filter(u"common/sql"_s), QStringList());
    }

    void cryptoLibrariesAndTheOutsideWorldStayInTheirPlaces() {
        QCOMPARE(includesWhere(
                     &Source::others,
                     [](const QString& file, const QString& header) {
                         if (matches(header, "^(openssl|mbedtls|psa)/"))
                             return isProduct(file) && !matches(file, "^(common/crypto/|server/net/tls_)");
                         return matches(file, "^(client/e2ee|common/protocol)/") &&
                                matches(header, "^Q(File|Dir|Timer|ElapsedTimer|.*Socket|Sql.*|Process)$");
                     }),
                 QString());
    }

    void onlyThePlatformFolderKnowsTheSystem() {
        const char* native =
            "#include <(sys/|linux/|QDBus|QWinEvent|csignal|(unistd|fcntl|poll|malloc|termios|dlfcn|"
            "pthread|signal|windows|io)[.]h)|\"/(proc|sys|dev/tty)";
        QVERIFY(!filesWith("^client/platform/.*linux/", native).isEmpty());
        QCOMPARE(filesWith("^client/(?!platform/(.*/)?(posix|linux|windows)/)", native), QStringList());
    }

    void threadsKeepTheirObjectsInOneWay() {
        QCOMPARE(filesWith("^(common|client)/", "thread_local"), {u"common/base/per_thread.h"_s});
    }

    void peersHaveOneWriter() {
        QCOMPARE(filesWith("^client/core/", "[Pp]eerWriter"),
                 QStringList({u"client/core/model/peers.cpp"_s, u"client/core/model/peers.h"_s}));
    }
};

QTEST_GUILESS_MAIN(LayersTest)
#include "layers_test.moc"

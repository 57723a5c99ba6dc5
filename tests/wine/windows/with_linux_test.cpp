// Ana has Windows and Ben has Linux, as does their server. The cases continue one another.

#include "client/voice/video/y4m_file.h"
#include "tests/client/voice/wav_bytes.h"
#include "tests/client/voice/y4m_bytes.h"
#include "tests/e2e/lines.h"
#include "tests/support/damage.h"

namespace sotto::test {

class WithLinuxTest : public QObject {
    Q_OBJECT

    const QString m_onLinux = u"linux-sotto-cli"_s;
    const QString m_anyText = u"Grüße \"aus\" 東京\\ 🔒 * %PATH%"_s;
    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    QTemporaryDir m_files;
    QString m_room;

    QString passOn(const Cli& from, const Cli& to, const QString& path) const {
        const QString id = idFrom(from, "send-file % %", {to.name, path});
        to.receive();
        return run(to, "save % %", {id, m_files.filePath(to.name + u"'s Ordner ü"_s)})
            .values(u"path"_s)
            .value(0);
    }

private Q_SLOTS:
    void aTeamInviteBringsTheOtherIn() {
        m_ben.program = m_onLinux;
        QVERIFY(m_server.start() && m_ana.join(m_server.invite({u"--owner"_s})) &&
                does(m_ana, "team create Desk"));
        QVERIFY(does(m_ben, "join %", run(m_ana, "team invite --name ben").values(u"link"_s)));
        QVERIFY(m_ben.send(m_ana, m_anyText));
        QCOMPARE(m_ana.receive(), {m_anyText});
        QVERIFY(m_ana.send(m_ben, m_anyText) && m_ana.send(m_ben, u"*"_s));
        QCOMPARE(m_ben.receive(), QStringList({m_anyText, u"*"_s}));
    }

    void pipesCarryExactBytes() {
        const QByteArray text = "one\r\ntwo\x1a\nthree ü";
        QVERIFY(m_ana.succeeds(words("send ben"), text));
        QCOMPARE(m_ben.receive(), {QString::fromUtf8(text)});
        QVERIFY(!m_ana.run(words("users")).out.contains('\r'));

        QByteArray bytes;
        for (int count = 0; count < 70'000; ++count)
            bytes.append(static_cast<char>(count % 251));
        const QString key = m_files.filePath(u"ключ"_s);
        const auto rsa = [this](const QStringList& arguments, const QByteArray& input = {}) {
            return Program(u"sotto-rsa"_s, arguments, m_ana.environment).finish(input);
        };
        QCOMPARE(rsa({u"keygen"_s, u"--bits=2048"_s, u"-o"_s, key + ".pem"_L1}).exitCode, 0);
        const QByteArray sealed = rsa({u"encrypt"_s, u"-k"_s, key + ".pub.pem"_L1}, bytes).out;
        QCOMPARE(rsa({u"decrypt"_s, u"-k"_s, key + ".pem"_L1}, sealed).out, bytes);
    }

    void theyShareARoom() {
        m_room = idFrom(m_ana, "room create Front ben");
        QVERIFY(does(m_ana, "send % first", {m_room}) && does(m_ben, "receive") &&
                does(m_ben, "send % second", {m_room}));
        QCOMPARE(shown(m_ana, m_room), u"first second"_s);
    }

    void aFileArrivesWholeUnderASafeNameAndMarked_data() {
        QTest::addColumn<QString>("offered");
        QTest::addColumn<QString>("saved");
        QTest::newRow("any text") << u"報告 🔒.txt"_s << u"報告 🔒.txt"_s;
        QTest::newRow("a device") << u"CON"_s << u"_CON"_s;
        QTest::newRow("a stream") << u"a:b"_s << u"a_b"_s;
        QTest::newRow("a last dot") << u"x."_s << u"x_"_s;
    }
    void aFileArrivesWholeUnderASafeNameAndMarked() {
        QFETCH(const QString, offered);
        QFETCH(const QString, saved);
        const QByteArray content = QByteArray("\r\n\x1a\0\n", 5).repeated(100'000);
        // Only Linux can make these names.
        const QString source = m_files.path() + u'/' + offered;
        QCOMPARE(Program(u"/usr/bin/tee"_s, {source}).finish(content).exitCode, 0);
        const QString path = passOn(m_ben, m_ana, source);
        QCOMPARE(path.section(u'/', -1), saved);
        QCOMPARE(readWhole(path), content);
        QVERIFY(readWhole(path + ":Zone.Identifier"_L1).contains("ZoneId=3"));
        QCOMPARE(readWhole(passOn(m_ana, m_ben, path)), content);
    }

    void theyHearAndSeeEachOther() {
        const bench::Footage footage = bench::landscape({320, 180}, 20);
        QVERIFY(writeFile(m_files.filePath(u"camera.y4m"_s), y4mBytes(footage, 240)));
        const auto file = [this](const Cli& who, const char* use) {
            return m_files.filePath(who.name + QString::fromLatin1(use));
        };
        const auto call = [&](const Cli& who, const Cli& other, int hertz) {
            std::ignore = writeFile(file(who, ".wav"), wavBytes(tone(hertz, 8s), {}));
            return who.start({u"call"_s, other.name, u"--input"_s, file(who, ".wav"), u"--output"_s,
                              file(who, "-heard.wav"), u"--seconds=8"_s, u"--video-input"_s,
                              m_files.filePath(u"camera.y4m"_s), u"--video-output"_s, m_files.path()});
        };
        const auto ana = call(m_ana, m_ben, AnaHz);
        const auto ben = call(m_ben, m_ana, BenHz);
        QCOMPARE(ana->finish().exitCode, 0);
        QCOMPARE(ben->finish().exitCode, 0);
        QCOMPARE_GE(tenthsOf(BenHz, bench::readSound(file(m_ana, "-heard.wav"))), 40);
        QCOMPARE_GE(tenthsOf(AnaHz, bench::readSound(file(m_ben, "-heard.wav"))), 40);
        for (const Cli* who : {&m_ana, &m_ben}) {
            const auto seen = *voice::Y4mReader::open(file(*who, ".y4m"));
            voice::Picture picture;
            for (int count = 0; count < 100; ++count)
                picture = *seen->read();
            QCOMPARE_GT(bench::stampOf(picture), 50);
            QCOMPARE_GT(bench::psnrOf(bench::squaredError(
                            picture, bench::stampedFrame(footage, bench::stampOf(picture)))),
                        28);
        }
    }

    void eachLinksADeviceOfTheOtherSystem() {
        Cli anasOther(u"ana"_s);
        anasOther.program = m_onLinux;
        const Cli bensOther(u"ben"_s);
        QVERIFY(linkTo(m_ana, anasOther) && linkTo(m_ben, bensOther));
        QVERIFY(does(anasOther, "send % third", {m_room}));
        QCOMPARE(shown(bensOther, m_room), u"first second third"_s);
        QCOMPARE(bensOther.history(m_ana), m_ben.history(m_ana));
    }

    void profilesChangeSystems() {
        const QStringList before = m_ana.history(m_ben);
        std::swap(m_ana.program, m_ben.program);
        QCOMPARE(m_ana.history(m_ben), before);
        QCOMPARE(texts(m_ana, "search % --limit 1", {u"grüsse"_s}), m_anyText);
        m_ben.receive();
        QVERIFY(m_ana.send(m_ben, u"moved"_s));
        QCOMPARE(m_ben.receive(), {u"moved"_s});
    }

    void backupsChangeSystems() {
        for (const auto& [owner, other] : {std::pair(&m_ana, &m_ben), std::pair(&m_ben, &m_ana)}) {
            const QString backup = m_files.filePath(owner->name + u" Sicherung ü"_s);
            const QStringList before = owner->history(*other);
            Cli restored(owner->name);
            restored.program = other->program;
            QVERIFY(does(*owner, "backup %", {backup}) && does(restored, "restore %", {backup}));
            QCOMPARE(restored.history(*other), before);
        }
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::WithLinuxTest)
#include "with_linux_test.moc"

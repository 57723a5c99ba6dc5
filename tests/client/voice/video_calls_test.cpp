// Video through a real server: between sotto-cli processes, and between phones that the test can watch.

#include "client/voice/video/y4m_file.h"
#include "tests/client/voice/handset.h"
#include "tests/client/voice/wav_bytes.h"
#include "tests/client/voice/y4m_bytes.h"
#include "tests/support/server_process.h"

#define SOON(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, PatienceMs)

namespace sotto::test {

class VideoCallsTest : public QObject {
    Q_OBJECT

    ServerProcess m_server;
    Cli m_ana{u"ana"_s};
    Cli m_ben{u"ben"_s};
    Cli m_cy{u"cy"_s};
    QString m_room;
    QTemporaryDir m_files;

private Q_SLOTS:
    void initTestCase() {
        QVERIFY(m_server.start());
        for (const Cli* member : {&m_ana, &m_ben, &m_cy})
            QVERIFY(member->join(m_server.invite()));
        QVERIFY(m_ana.befriend(m_ben) && m_ana.befriend(m_cy));
        m_room = m_ana.run({u"room"_s, u"create"_s, u"Desk"_s, u"ben"_s, u"cy"_s}).values(u"id"_s).value(0);
    }

    void theCommandSendsAFileAndRecordsEachWhoSends() {
        const QString input = m_files.filePath(u"ben.y4m"_s);
        const QDir folder(m_files.filePath(u"new/seen"_s));
        QVERIFY(writeFile(input, y4mBytes(Handset::footageOf(BenHz), 300)));
        Handset ana(m_ana, AnaHz);
        Handset cy(m_cy, CyHz);
        QVERIFY(ana.join(m_room) && cy.join(m_room));
        ana.turnCameraOn();
        QVERIFY(cy.sees(u"ana"_s, AnaHz));
        const auto call = m_ben.start({u"--timeout=80"_s, u"call"_s, m_room, u"--seconds=6"_s,
                                       u"--video-input"_s, input, u"--video-output"_s, folder.path()});
        QVERIFY(ana.sees(u"ben"_s, BenHz));
        QCOMPARE(call->finish().exitCode, 0);

        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList{u"ana.y4m"_s});
        const auto file = *voice::Y4mReader::open(folder.filePath(u"ana.y4m"_s));
        const bench::Footage footage = Handset::footageOf(AnaHz);
        int first = -1;
        for (int place = 0; place < 30; ++place) {
            const voice::Picture picture = *file->read();
            const int number = bench::stampOf(picture);
            first = place == 0 ? number : first;
            // A frame that was left out is filled with the one before.
            QCOMPARE_LE(number, first + place + 1);
            QCOMPARE_GE(number, first);
            QCOMPARE_GT(bench::psnrOf(bench::squaredError(picture, bench::stampedFrame(footage, number))),
                        28);
        }
    }

    void strangersInARoomHaveTheirNamesFromTheStart() {
        const Cli dee(u"dee"_s);
        QVERIFY(dee.join(m_server.invite()) && m_ana.befriend(dee));
        const QString room =
            m_ana.run({u"room"_s, u"create"_s, u"New"_s, u"cy"_s, u"dee"_s}).values(u"id"_s).value(0);
        Handset cy(m_cy, CyHz);
        QVERIFY(cy.join(room));
        const Outcome outcome = dee.run({u"--timeout=80"_s, u"call"_s, room, u"--seconds=3"_s});
        QCOMPARE(outcome.values(u"name"_s), QStringList({u"cy"_s, QString()}));
    }

    void theCommandRefusesWhatItCannotUseBeforeItRings() {
        const QString text = m_files.filePath(u"notes.y4m"_s);
        QVERIFY(writeFile(text, "not a film"));
        const auto callWith = [&](const QString& option, const QString& path) {
            return m_ben.run({u"call"_s, u"ana"_s, u"--seconds=1"_s, option, path});
        };
        QVERIFY(callWith(u"--video-input"_s, text).failedWith(1, u"does not begin with YUV4MPEG2"_s));
        QVERIFY(callWith(u"--video-input"_s, text + u'2').failedWith(1, u"cannot be read"_s));
        QVERIFY(callWith(u"--video-output"_s, text).failedWith(1, u"cannot be written"_s));
        QVERIFY(!m_ana.run({u"history"_s, u"ben"_s}).values(u"type"_s).contains("call"_L1));
    }

    void aCameraIsOffUntilItIsTurnedOnAndANewcomerSeesIt() {
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        QVERIFY(ana.join(m_room) && ben.join(m_room) && ben.hears(AnaHz));
        QVERIFY(!ben.status.others.first().offers.camera && ben.seenOf(u"ana"_s).count == 0);
        ana.turnCameraOn();
        QVERIFY(ben.sees(u"ana"_s, AnaHz));

        Handset cy(m_cy, CyHz);
        QVERIFY(cy.join(m_room) && cy.sees(u"ana"_s, AnaHz) && ben.sees(u"ana"_s, AnaHz));
        ana.film.reset();
        SOON(!ben.status.others.first().offers.camera);
        ana.turnCameraOn();
        QVERIFY(ben.sees(u"ana"_s, AnaHz));
    }

    void aBrokenStreamCostsItsOwnPictureAndRecovers() {
        Handset ana(m_ana, AnaHz);
        Handset ben(m_ben, BenHz);
        Handset cy(m_cy, CyHz);
        QVERIFY(ana.join(m_room) && ben.join(m_room) && cy.join(m_room));
        ana.turnCameraOn();
        cy.desk->offer(voice::VideoKind::Camera, true);
        QTimer nonsense;
        nonsense.callOnTimeout([&cy] {
            cy.desk->deliver({{.isKey = true, .fullSize = {320, 180}, .vp8 = QByteArray(3000, 'x')},
                              7,
                              voice::mediaNow()});
        });
        nonsense.start(50);
        SOON(ben.seenOf(u"cy"_s).count > 0);
        QVERIFY(ben.seenOf(u"cy"_s).last.isNull());
        QVERIFY(ben.sees(u"ana"_s, AnaHz) && ben.hears(CyHz));

        nonsense.stop();
        cy.turnCameraOn();
        QVERIFY(ben.sees(u"cy"_s, CyHz));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::VideoCallsTest)
#include "video_calls_test.moc"

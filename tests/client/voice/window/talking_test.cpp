// Two windows in one call, through a real server and a real sound server. The cases continue one another.

#include "client/gui/app/messenger.h"
#include "tests/client/gui/driver/window_driver.h"
#include "tests/client/voice/window/pulse_audio.h"
#include "tests/support/server_process.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QProgressBar>
#include <QSignalSpy>

namespace sotto::test {

class TalkingTest : public QObject {
    Q_OBJECT

    const QString m_anaName = u"ana"_s;
    const QString m_benName = u"ben"_s;
    PulseAudio m_pulse;
    ServerProcess m_server;
    Cli m_anaProfile{m_anaName};
    Cli m_benProfile{m_benName};
    std::optional<WindowDriver> m_ana;
    std::optional<WindowDriver> m_ben;
    std::unique_ptr<Program> m_anaVoice;
    std::unique_ptr<Program> m_benVoice;
    std::unique_ptr<Program> m_anaCall;
    QString m_anaMicrophone;
    QString m_benMicrophone;

    static QString attendees(WindowDriver& driver) {
        return driver.widget("attendees").accessibleDescription();
    }

    static void pick(WindowDriver& driver, const char* choice, const QString& device) {
        auto& box = driver.widget<QComboBox>(choice);
        EVENTUALLY(box.findText(device) > 0);
        box.setCurrentIndex(box.findText(device));
    }

    static void openSoundSettings(WindowDriver& driver) {
        driver.activate();
        driver.click("soundSettings");
    }

private Q_SLOTS:
    void initTestCase() {
        if (!PulseAudio::isInstalled())
            QSKIP("PulseAudio is not installed; scripts/setup installs it.");
        QVERIFY(m_pulse.start({m_anaName, m_benName}));
        QVERIFY(m_server.start() && m_anaProfile.join(m_server.invite()) &&
                m_benProfile.join(m_server.invite()));
        QVERIFY(m_anaProfile.befriend(m_benProfile));
        QVERIFY(m_ana.emplace(m_anaProfile.profilePath()).waitUntilOnline());
        QVERIFY(m_ben.emplace(m_benProfile.profilePath()).waitUntilOnline());
        m_ana->choose("chatList", m_benName);
        m_ben->choose("chatList", m_anaName);
        m_anaVoice = m_pulse.speak(m_anaName, beeps(AnaHz));
        m_benVoice = m_pulse.speak(m_benName, beeps(BenHz));
    }

    void withoutAMicrophoneItSaysSoAndStillCalls() {
        m_ben->attend();
        EVENTUALLY_EQUAL(m_ben->row("chatList", m_anaName).unread, 0);
        m_ana->activate();
        m_ana->click("startCall");
        EVENTUALLY(m_ana->text("callWarning").contains("No microphone"_L1));
        EVENTUALLY_EQUAL(m_ben->text("callOfferText"), u"ana is calling"_s);
        QCOMPARE(m_ana->flaws() + m_ben->flaws(), QStringList());
        m_ben->click("declineCall");
        EVENTUALLY_EQUAL(m_ana->text("callNoticeText"), u"ben declined the call."_s);
        EVENTUALLY(!m_ana->shows("callBar") && !m_ben->shows("callOffer"));
        EVENTUALLY_EQUAL(m_ana->row("chatList", m_benName).detail, u"Your call was declined"_s);
        EVENTUALLY_EQUAL(m_ben->row("chatList", m_anaName).detail, u"You declined a call from ana"_s);
        m_ben->attend();
        EVENTUALLY_EQUAL(m_ben->row("chatList", m_anaName).unread, 0);
    }

    void theChimeCanStopWhileItIsBeingFed() {
        gui::Ringer ringer;
        for (int round = 0; round < 12; ++round) {
            ringer.start({});
            QTest::qWait(round * 5);
            ringer.stop();
        }
        // The two voices.
        EVENTUALLY_EQUAL(PulseAudio::players(), 2);
    }

    void aMutedChatOffersItsCallWithoutRinging() {
        const QSignalSpy rings(&m_ben->window().findChild<gui::Messenger*>()->calls(),
                               &gui::Calls::beganRinging);
        m_ben->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Notify me of"_s, u"Nothing"_s});
        EVENTUALLY(m_ben->row("chatList", m_anaName).muted);
        m_ana->click("startCall");
        EVENTUALLY_EQUAL(m_ben->text("callOfferText"), u"Call in progress · 1 in it"_s);
        QCOMPARE(rings.count(), 0);

        m_ben->click("chatOptions");
        WindowDriver::chooseFromMenu({u"Notify me of"_s, u"All messages"_s});
        EVENTUALLY_EQUAL(rings.count(), 1);
        m_ben->click("declineCall");
        EVENTUALLY(!m_ana->shows("callBar"));
    }

    void aMicrophoneOpensOnlyForWhoeverJoins() {
        m_anaMicrophone = m_pulse.plugMicrophone(m_anaName);
        m_benMicrophone = m_pulse.plugMicrophone(m_benName);
        QCOMPARE(PulseAudio::recorders(), 0);
        m_ana->click("startCall");
        openSoundSettings(*m_ana);
        pick(*m_ana, "microphoneChoice", u"ana_microphone"_s);
        pick(*m_ana, "speakerChoice", u"ana_speaker"_s);
        EVENTUALLY(m_ana->widget<QProgressBar>("microphoneLevel").value() > 30);
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->press(Qt::Key_Escape);
        EVENTUALLY(m_ben->shows("answerCall"));
        QCOMPARE(PulseAudio::recorders(), 1);

        m_ben->click("answerCall");
        openSoundSettings(*m_ben);
        pick(*m_ben, "microphoneChoice", u"ben_microphone"_s);
        pick(*m_ben, "speakerChoice", u"ben_speaker"_s);
        m_ben->press(Qt::Key_Escape);
        EVENTUALLY_EQUAL(PulseAudio::recorders(), 2);
    }

    void theyHearEachOtherAndChatMeanwhile() {
        QVERIFY(PulseAudio::plays(m_anaName, BenHz) && PulseAudio::plays(m_benName, AnaHz));
        QVERIFY(PulseAudio::plays(m_anaName, AnaHz, false));
        EVENTUALLY(attendees(*m_ana).contains("ben, speaking"_L1));
        m_ana->activate();
        m_ana->widget("composer").setFocus();
        m_ana->send(u"page four"_s);
        EVENTUALLY_EQUAL(m_ben->lastEntry().text, u"page four"_s);
    }

    void aRepluggedMicrophoneRecoversAndStaysMuted() {
        m_ana->press(Qt::Key_M, Qt::ControlModifier | Qt::ShiftModifier);
        EVENTUALLY(attendees(*m_ben).contains("ana, muted"_L1));
        QVERIFY(PulseAudio::unload(m_anaMicrophone) && PulseAudio::unload(m_benMicrophone));
        EVENTUALLY(m_ana->text("callWarning").contains("No microphone"_L1));
        m_benMicrophone = m_pulse.plugMicrophone(m_benName);
        m_anaMicrophone = m_pulse.plugMicrophone(m_anaName);
        EVENTUALLY(!m_ana->text("callWarning").contains("No microphone"_L1));
        QVERIFY(PulseAudio::plays(m_anaName, BenHz));

        QVERIFY(m_ana->widget<QAbstractButton>("mute").isChecked());
        QCOMPARE(tenthsOf(AnaHz, PulseAudio::listen({u"ben_speaker"_s}, 1s).front()), 0);
        m_ana->click("mute");
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
    }

    void bothWaysRecoverFromARestartOfTheSoundServer() {
        QVERIFY(m_pulse.start({m_anaName, m_benName}));
        m_anaMicrophone = m_pulse.plugMicrophone(m_anaName);
        m_benMicrophone = m_pulse.plugMicrophone(m_benName);
        m_anaVoice = m_pulse.speak(m_anaName, beeps(AnaHz));
        m_benVoice = m_pulse.speak(m_benName, beeps(BenHz));
        QVERIFY(PulseAudio::plays(m_anaName, BenHz) && PulseAudio::plays(m_benName, AnaHz));
        EVENTUALLY_EQUAL(PulseAudio::recorders(), 2);
    }

    void pushToTalkSendsOnlyWhileTheKeyIsDown() {
        openSoundSettings(*m_ana);
        m_ana->click("pushToTalk");
        m_ana->press(Qt::Key_Escape);
        QVERIFY(PulseAudio::plays(m_benName, AnaHz, false));
        QTest::keyPress(&m_ana->widget("composer"), Qt::Key_F9);
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
        m_ben->activate();
        EVENTUALLY(attendees(*m_ben).contains("ana, muted"_L1));

        openSoundSettings(*m_ana);
        m_ana->click("pushToTalk");
        m_ana->press(Qt::Key_Escape);
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
    }

    void aLoudspeakerHeard80MsLateIsCancelled() {
#ifdef __SANITIZE_THREAD__
        QSKIP("The canceller needs sound that does not skip, and TSan is too slow for that.");
#endif
        m_benVoice.reset();
        m_anaVoice.reset();
        m_anaVoice = m_pulse.speak(m_anaName, bench::joined(bench::synthesizeSentences()));
        const QString loop = m_pulse.loopSpeakerIntoRoom(m_benName, 80ms);
        // The canceller starts afresh whenever a loaded machine makes the sound skip.
        // A dropout is silent too, so the echo must stay away, and Ben's own voice must get through right
        // after.
        int quietStretches = 0;
        for (const QDeadlineTimer deadline(PatienceMs); quietStretches < 3 && !deadline.hasExpired();) {
            const auto heard = PulseAudio::listen({u"ben_room"_s, u"ana_speaker"_s}, 1500ms);
            const int echo = voice::loudnessOf(heard[0]);
            if (echo > voice::SpeechLoudness + 15)
                quietStretches = echo - voice::loudnessOf(heard[1]) >= 20 ? quietStretches + 1 : 0;
        }
        QCOMPARE(quietStretches, 3);
        m_benVoice = m_pulse.speak(m_benName, beeps(BenHz));
        QVERIFY(tenthsOf(BenHz, PulseAudio::listen({u"ana_speaker"_s}, 3s).front()) >= 2);
        QVERIFY(attendees(*m_ana).contains("\nben"_L1) && !attendees(*m_ana).contains("ben, muted"_L1));
        QVERIFY(PulseAudio::unload(loop));
    }

    void hangingUpClosesBothMicrophones() {
        m_ben->click("hangUp");
        EVENTUALLY(!m_ana->shows("callBar") && !m_ben->shows("callBar"));
        EVENTUALLY_EQUAL(PulseAudio::recorders(), 0);
    }

    void aVoiceNoteIsRecordedAndPlayed() {
        m_anaVoice.reset();
        m_anaVoice = m_pulse.speak(m_anaName, beeps(AnaHz));
        m_ana->activate();
        m_ana->click("record");
        EVENTUALLY(m_ana->text("recordingTime") >= "0:03"_L1);
        QCOMPARE(m_ana->flaws(), QStringList());
        m_ana->click("sendRecording");
        EVENTUALLY_EQUAL(PulseAudio::recorders(), 0);
        const e2ee::FileDetails details = m_ben->rowWith(u"voice-note.ogg"_s).entry().fileDetails();
        QVERIFY(details.milliseconds >= 3000 && details.waveform.count('\0') < details.waveform.size());
        const qsizetype players = PulseAudio::players();
        m_ben->activate();
        m_ben->clickPart(u"voice-note.ogg"_s, gui::Bubble::Part::File);
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
        EVENTUALLY_EQUAL(PulseAudio::players(), players);
    }

    void withoutAMicrophoneListeningWorks() {
        QVERIFY(PulseAudio::unload(m_anaMicrophone) && PulseAudio::unload(m_benMicrophone));
        m_ana.reset();
        const QString input = m_anaProfile.profilePath() + ".wav"_L1;
        QVERIFY(writeFile(input, wavBytes(bench::joined(std::vector(100, beeps(AnaHz))), {})));
        m_anaCall = m_anaProfile.start(
            {u"--timeout"_s, u"80"_s, u"call"_s, m_benName, u"--input"_s, input, u"--seconds"_s, u"100"_s});
        m_ben->click("answerCall");
        EVENTUALLY(m_ben->text("callWarning").contains("No microphone"_L1));
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
    }

    void aRefusedMicrophoneSaysSoAndListeningWorks() {
        // The button ignores what may be the second half of a double click on Answer.
        const auto hangUp = [this] {
            if (m_ben->shows("hangUp"))
                m_ben->click("hangUp");
            return !m_ben->shows("callBar");
        };
        QVERIFY(QTest::qWaitFor(hangUp, PatienceMs));
        m_benMicrophone = m_pulse.plugMicrophone(m_benName);
        hardware::SoundSystem sound;
        EVENTUALLY_EQUAL(sound.devices(hardware::SoundWay::Input).size(), 1);
        // PulseAudio has no permissions, but it refuses a source's 257th stream in the same way.
        std::vector<std::unique_ptr<hardware::SoundStream>> others;
        while (others.size() < 256)
            QVERIFY(others.emplace_back(sound.open(hardware::SoundWay::Input, {}, 1, 2s)));

        m_ben->click("answerCall");
        EVENTUALLY(m_ben->text("callWarning").contains("No microphone"_L1));
        QVERIFY(PulseAudio::plays(m_benName, AnaHz));
        others.clear();
        EVENTUALLY(!m_ben->text("callWarning").contains("No microphone"_L1));
    }
};

} // namespace sotto::test

QTEST_MAIN(sotto::test::TalkingTest)
#include "talking_test.moc"

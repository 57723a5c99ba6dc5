#include "client/hardware/slack.h"
#include "client/voice/sound/wav_file.h"
#include "profiling/speech/echo.h"
#include "profiling/speech/simulated_call.h"
#include "profiling/speech/stoi.h"
#include "tests/client/voice/wav_bytes.h"
#include "tests/common/crypto/fixtures.h"

#include <QTemporaryDir>

namespace sotto::test {

using bench::blockOf;
using voice::JitterBuffer;
using voice::Tick;

class SoundTest : public QObject {
    Q_OBJECT

    crypto::Provider m_crypto = *crypto::Provider::create();
    Sound m_speech;
    QTemporaryDir m_folder;

    struct Stream {
        std::shared_ptr<const voice::VoiceKey> key;
        QByteArrayList frames;
    };

    Stream record(SoundView sound, protocol::VoiceSource source = 100) const {
        Stream stream{bench::randomVoiceKey(m_crypto, {}, source), {}};
        voice::Transmitter transmitter(m_crypto);
        transmitter.useKeyNow(*stream.key);
        for (std::ptrdiff_t block = 0; block < std::ssize(sound) / voice::BlockSize; ++block) {
            if (const auto frame = transmitter.push(blockOf(sound, block), false))
                stream.frames.append(*frame);
        }
        return stream;
    }

    /// Each stream's frames arrive on time. An empty one is lost.
    static Sound playBack(voice::Mixer& mixer, const std::vector<Stream>& streams) {
        for (const Stream& stream : streams)
            mixer.addKey(*stream.key);
        Sound heard;
        for (qsizetype index = 0; index < streams.front().frames.size(); ++index) {
            for (const Stream& stream : streams)
                mixer.receive(stream.frames[index]);
            for (int block = 0; block < voice::BlocksPerFrame; ++block)
                std::ranges::copy(mixer.play(), std::back_inserter(heard));
        }
        return heard;
    }

    Sound playBack(const std::vector<Stream>& streams) const {
        voice::Mixer mixer(m_crypto);
        return playBack(mixer, streams);
    }

    struct Playout {
        /// For each frame that was decoded, how long after it was sent, in blocks.
        std::map<int, Tick> delays;
        QList<int> recovered;
    };

    /// `transit` gives each frame's time on the way, or a negative one if it is lost.
    static Playout playOut(int frames, const std::function<Tick(int frame)>& transit, bool hasPauses = true) {
        std::multimap<Tick, int> arrivals;
        for (int frame = 0; frame < frames; ++frame) {
            if (transit(frame) >= 0)
                arrivals.emplace(2 * frame + transit(frame), frame);
        }
        using enum JitterBuffer::Step::Action;
        JitterBuffer buffer;
        Playout playout;
        for (Tick now = 0, busyUntil = 0; now < 2 * frames + 200; ++now) {
            for (auto [each, end] = arrivals.equal_range(now); each != end; ++each) {
                const voice::Loudness loudness = hasPauses && each->second % 50 >= 40 ? 0 : 80;
                buffer.insert(2 * qint64{each->second}, {false, loudness, QByteArray::number(each->second)},
                              now);
            }
            if (now < busyUntil)
                continue;
            const JitterBuffer::Step step = buffer.next(now);
            busyUntil = now + step.blocks;
            if (step.action == Decode)
                playout.delays[step.opus.toInt()] = now - 2 * step.opus.toInt();
            if (step.action == Recover)
                playout.recovered.append(step.opus.toInt() - 1);
        }
        return playout;
    }

    static double score(SoundView spoken, SoundView heard) {
        return bench::stoi(spoken, heard.subspan(bench::lagOf(spoken, heard, 500ms), spoken.size()));
    }

private Q_SLOTS:
    void initTestCase() { m_speech = bench::synthesizeSentences().front(); }

    void aSteadyLinkPlaysEveryFrameAtOnce() {
        const Playout playout = playOut(500, [](int) { return 3; });
        QCOMPARE(playout.delays.size(), 500U);
        QVERIFY(std::ranges::all_of(playout.delays, [](const auto& played) { return played.second == 3; }));
    }

    void theDelayFollowsTheJitterUpAndDown() {
        const Playout playout = playOut(1200, [](int frame) { return frame < 500 ? frame * 7 % 9 : 0; });
        for (int frame = 100; frame < 500; ++frame)
            QVERIFY2(playout.delays.contains(frame), qPrintable(QString::number(frame)));
        QVERIFY(playout.delays.at(450) >= 8);
        QVERIFY(playout.delays.at(1150) <= 2);
        for (int frame = 500; frame < 1200; ++frame)
            QVERIFY2(playout.delays.contains(frame) || frame % 50 >= 40, "only pauses are cut");
    }

    void clocksThatDriftBuildUpNoDelay() {
        for (const int drift : {-1, 1}) {
            const auto transit = [drift](int frame) { return 100 + drift * frame / 200; };
            const Playout playout = playOut(10'000, transit, false);
            QVERIFY(playout.delays.size() > 9'950);
            const auto& [frame, delay] = *playout.delays.lower_bound(9'900);
            QVERIFY(delay - transit(frame) <= 4);
        }
    }

    void lostFramesComeFromTheirCopies() {
        const Playout playout = playOut(500, [](int frame) { return frame % 10 == 5 ? -1 : 0; });
        for (int frame = 55; frame < 500; frame += 10)
            QVERIFY2(playout.recovered.contains(frame), qPrintable(QString::number(frame)));
    }

    void anOutageLeavesNoDelayBehind_data() {
        QTest::addColumn<bool>("heldBack");
        QTest::newRow("lost, as over UDP") << false;
        QTest::newRow("held back, as over TLS") << true;
    }

    void anOutageLeavesNoDelayBehind() {
        QFETCH(const bool, heldBack);
        const Playout playout = playOut(1000, [heldBack](int frame) {
            const bool struck = frame >= 200 && frame < 400;
            return struck ? (heldBack ? 800 - 2 * frame : -1) : 0;
        });
        QVERIFY(playout.delays.lower_bound(500)->second <= 52);
        QVERIFY(playout.delays.lower_bound(900)->second <= 2);
    }

    void framesTellNothingByTheirSize() {
        QSet<qsizetype> sizes;
        for (const Sound& sound : {m_speech, Sound(samplesIn(1s)), bench::noise(samplesIn(1s), 95, 1)}) {
            // The first counters take a byte less.
            for (const QByteArray& frame : record(sound).frames.sliced(8, 40))
                sizes.insert(frame.size());
        }
        QCOMPARE(sizes.size(), 1);
    }

    void aChangedOrReplayedFrameIsDroppedAndConcealed() {
        constexpr qsizetype Victim = 40;
        const Stream whole = record(tone(AnaHz, 2s));
        const auto with = [&](const QByteArray& frame) {
            Stream changed = whole;
            changed.frames[Victim] = frame;
            return playBack({changed});
        };
        const Sound lost = with({});
        QVERIFY(lost != playBack({whole}));
        QVERIFY(with(crypto::withBitFlipped(whole.frames[Victim], 300)) == lost);
        QVERIFY(with(whole.frames[Victim - 1]) == lost);
        // How fast a pure tone returns after the lost frame is up to Opus, and differs by version.
        for (std::ptrdiff_t block = 2 * Victim - 4; block < 2 * Victim + 2; ++block)
            QCOMPARE_GT(int{voice::loudnessOf(blockOf(lost, block))}, int{voice::SpeechLoudness});
    }

    void framesWaitForTheirKey() {
        const Stream stream = record(tone(AnaHz, 200ms));
        voice::Mixer mixer(m_crypto);
        mixer.expect(stream.key->source);
        for (const QByteArray& frame : stream.frames)
            mixer.receive(frame);
        QVERIFY(!mixer.states().at(100).heard);
        mixer.addKey(*stream.key);
        QVERIFY(mixer.states().at(100).speaking);
    }

    void theLoudestOfAFullCallAreMixedWithoutClipping() {
        std::vector<Stream> streams;
        streams.reserve(protocol::MaxCallSeats - 1);
        for (protocol::VoiceSource source = 0; source < 21; ++source)
            streams.push_back(record(bench::noise(samplesIn(1s), 45, source), source));
        for (const int hertz : {AnaHz, BenHz, CyHz})
            streams.push_back(record(tone(hertz, 1s, 25'000), hertz));
        voice::Mixer mixer(m_crypto);
        const Sound heard = playBack(mixer, streams);
        for (const int hertz : {AnaHz, BenHz, CyHz})
            QCOMPARE(tenthsOf(hertz, heard), 10);
        QVERIFY(std::ranges::count_if(heard, [](int sample) { return std::abs(sample) >= 32767; }) < 200);
        for (const auto& [source, state] : mixer.states())
            QVERIFY(state.heard && !state.poorLink && state.speaking == (source >= AnaHz));
    }

    void aLossyLinkIsMarkedPoor() {
        Stream stream = record(m_speech);
        for (qsizetype index = 3; index < stream.frames.size(); index += 5)
            stream.frames[index].clear();
        voice::Mixer mixer(m_crypto);
        playBack(mixer, {stream});
        QVERIFY(mixer.states().at(100).poorLink);
    }

    void speechStaysIntelligible() {
        QVERIFY(bench::stoi(m_speech, m_speech) > 0.999);
        QVERIFY(bench::stoi(m_speech, bench::noise(m_speech.size(), 80, 1)) < 0.5);
        QVERIFY(score(m_speech, bench::SimulatedCall(m_crypto, {}).convey(m_speech)) > 0.95);
        for (const bool hasLongFrames : {false, true}) {
            bench::SimulatedCall lossy(m_crypto, {0.1, 30ms, hasLongFrames});
            lossy.convey(m_speech);
            QCOMPARE_GT(score(m_speech, lossy.convey(m_speech)), 0.85);
        }
    }

    void framesChangeTheirLengthWithoutAGap() {
        const auto key = bench::randomVoiceKey(m_crypto, {}, 1);
        voice::Transmitter transmitter(m_crypto);
        voice::Mixer mixer(m_crypto);
        transmitter.useKeyNow(*key);
        mixer.addKey(*key);
        Sound heard;
        for (std::ptrdiff_t block = 0; heard.size() < m_speech.size() + samplesIn(1s); ++block) {
            transmitter.useShortFrames(block / 37 % 2 == 1);
            mixer.receive(transmitter.push(blockOf(m_speech, block), false).value_or(QByteArray()));
            std::ranges::copy(mixer.play(), std::back_inserter(heard));
        }
        QCOMPARE_GT(score(m_speech, heard), 0.95);
    }

    void aLoudspeakersQueueLosesItsSlackInPausesAlone() {
        hardware::Slack slack;
        qsizetype queued = samplesIn(73ms);
        for (std::ptrdiff_t number = 0; number < 1000; ++number) {
            const voice::Block block = blockOf(m_speech, number);
            const auto played = std::ssize(slack.trim(block, queued));
            QVERIFY(played == voice::BlockSize || voice::loudnessOf(block) < voice::SpeechLoudness);
            queued += played - voice::BlockSize;
            QCOMPARE_GE(queued, 0);
        }
        QCOMPARE(queued, 0);
    }

    void echoIsCancelledWhileTheClocksDriftApart() {
        const Sound speech = bench::joined({m_speech, m_speech, m_speech});
        for (const double drift : {-100e-6, 100e-6})
            QCOMPARE_GT(bench::speakIntoRoom(m_crypto, speech, drift).attenuationDb(), 25);
    }

    void nothingOfAMutedMomentLeaves() {
        const Sound secret = tone(AnaHz, 1s);
        bench::SimulatedCall call(m_crypto, {});
        for (std::ptrdiff_t block = 0; block < 130; ++block) {
            const auto played =
                call.step({voice::Capture{blockOf(secret, block), block < 100}, voice::Capture{}});
            QVERIFY(voice::loudnessOf(played[1]) < 40);
        }
    }

    void aLoudspeakerHeard80MsLateIsCancelledAndItsOwnerIsNot() {
        const Sound speech = bench::joined({m_speech, m_speech, m_speech, Sound(samplesIn(2s))});
        const Sound reply = bench::joined({Sound(3 * m_speech.size() + samplesIn(500ms)), beeps(BenHz)});
        bench::SimulatedCall call(m_crypto, {});
        std::array<Sound, 2> played;
        for (std::ptrdiff_t block = 0; played[0].size() < speech.size(); ++block) {
            voice::Block room = blockOf(reply, block);
            std::ranges::transform(room, blockOf(played[1], block - 8), room.begin(), [](int own, int echo) {
                return static_cast<voice::Sample>(own + echo / 2);
            });
            const auto blocks = call.step({voice::Capture{blockOf(speech, block)}, voice::Capture{room}});
            for (const std::size_t side : {0, 1})
                std::ranges::copy(blocks.at(side), std::back_inserter(played.at(side)));
        }
        const auto loudness = [&](const Sound& sound) {
            return voice::loudnessOf(SoundView(sound).subspan(m_speech.size(), 2 * m_speech.size()));
        };
        QVERIFY(loudness(played[1]) > 70);
        QVERIFY(loudness(played[0]) < loudness(played[1]) - 30);
        QVERIFY(tenthsOf(BenHz, SoundView(played[0]).last(samplesIn(2s))) >= 6);
    }

    void steadyNoiseIsSuppressed() {
        const Sound heard = bench::SimulatedCall(m_crypto, {}).convey(bench::noise(samplesIn(4s), 60, 1));
        QVERIFY(voice::loudnessOf(SoundView(heard).subspan(samplesIn(3s), samplesIn(1s))) < 50);
    }

    void wavFilesOfAnyCommonFormatSoundTheSame() {
        for (const WavFormat format : {WavFormat{8'000, 1, 8},
                                       {11'025, 1, 16},
                                       {16'000, 2, 16},
                                       {22'050, 1, 24},
                                       {44'100, 2, 24},
                                       {48'000, 6, 32},
                                       {96'000, 2, 32},
                                       {192'000, 1, 16}}) {
            const QString path = m_folder.filePath(u"ná hrávka.wav"_s);
            QVERIFY(writeFile(path, wavBytes(tone(BenHz, 1s, 8000, format.rate), format)));
            const Sound sound = bench::readSound(path);
            QVERIFY(sound.size() >= samplesIn(1s) && sound.size() < samplesIn(1200ms));
            const double amplitude = amplitudeAt(SoundView(sound).first(samplesIn(1s)), BenHz);
            QVERIFY2(std::abs(amplitude - 8000) < 200, qPrintable(QString::number(format.rate)));
        }
    }

    void aFileThatIsNoSoundIsRefused() {
        const QString path = m_folder.filePath(u"bad.wav"_s);
        QVERIFY(voice::WavReader::open(path).is(ErrorCode::FileUnreadable));
        QVERIFY(voice::WavReader::open(m_folder.path()).is(ErrorCode::FileUnreadable));
        const Sound sound = tone(AnaHz, 100ms);
        for (const QByteArray& bytes :
             {QByteArray(), "minutes of the meeting"_ba, wavBytes(sound, {}).first(30),
              wavBytes(sound, {voice::WavReader::LowestRate - 1})}) {
            QVERIFY(writeFile(path, bytes));
            QVERIFY(voice::WavReader::open(path).is(ErrorCode::Malformed));
        }
        QVERIFY(writeFile(path, wavBytes(tone(AnaHz, 1s), {}).first(50'000)));
        QCOMPARE(tenthsOf(AnaHz, bench::readSound(path)), 5);
    }

    void aRecordingExistsOnlyOnceItIsWhole() {
        const QString path = m_folder.filePath(u"out.wav"_s);
        const auto writer = voice::WavWriter::create(path);
        (*writer)->write(tone(CyHz, 1s));
        QVERIFY(!QFile::exists(path));
        QVERIFY((*writer)->commit());
        QCOMPARE(tenthsOf(CyHz, bench::readSound(path)), 10);
        QVERIFY(voice::WavWriter::create(m_folder.filePath(u"none/out.wav"_s)).is(ErrorCode::FileUnwritable));
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::SoundTest)
#include "sound_test.moc"

// The way of video from a sender through the server's choices to its viewers, in simulated time.

#include "client/voice/media/video_exchange.h"
#include "client/voice/video/ladder.h"
#include "profiling/speech/simulated_call.h"
#include "server/voice/viewer.h"

#include <QTest>

namespace sotto::test {

using protocol::MediaTime;
using protocol::VideoKind;
using protocol::VideoTrack;

/// One direction of a link.
struct Line {
    double loss = 0;
    MediaTime delay = 20ms;
    int bitRate = 100'000'000;
    std::mt19937 random{1};
    std::deque<std::pair<MediaTime, QByteArray>> underWay;
    MediaTime busyUntil{};
    MediaTime longestQueue{};
    qint64 bytes = 0;

    void write(ByteView message, MediaTime now) {
        bytes += message.size();
        if (std::bernoulli_distribution(loss)(random))
            return;
        busyUntil = std::max(busyUntil, now) + MediaTime(8s) * (message.size() + 57) / bitRate;
        longestQueue = std::max(longestQueue, busyUntil - now);
        underWay.emplace_back(busyUntil + delay, message.toByteArray());
    }

    std::optional<QByteArray> read(MediaTime now) {
        if (underWay.empty() || underWay.front().first > now)
            return std::nullopt;
        QByteArray message = underWay.front().second;
        underWay.pop_front();
        return message;
    }
};

/// A real client's pipeline and exchange, and its seat at the server. Its camera gives frames of the size
/// that an encoder would.
struct Member {
    Member(const crypto::Provider& crypto, protocol::VoiceSource source, const MediaTime& now)
        : key(bench::randomVoiceKey(crypto, {}, source)), pipeline(crypto),
          exchange(pipeline, desk,
                   {[this, &now](ByteView message) { up.write(message, now); },
                    [this, &now](const VideoTrack&, const voice::VideoFrame& frame) {
                        shown.emplace_back(now, frame);
                    },
                    [](const VideoTrack&) {}}) {
        pipeline.transmitter.useKeyNow(*key);
        exchange.setSeated(true);
    }

    void film(int number, MediaTime now) {
        const voice::FilmOrder order = desk.order(VideoKind::Camera);
        for (const voice::Rung& rung : voice::rungsFor(VideoKind::Camera, {1280, 720}, order)) {
            const bool isKey = (order.demand.keys & rung.grades) != 0 && now - lastKeys[rung.grades] > 500ms;
            if (order.isBacklogged)
                continue;
            lastKeys[rung.grades] = isKey ? now : lastKeys[rung.grades];
            keyFrames += isKey ? 1 : 0;
            const bool isExtra = !isKey && number % 2 == 1;
            const QByteArray content("picture "_ba.repeated(rung.bitRate / 8 / 30 *
                                                            (isKey     ? 40
                                                             : isExtra ? 8
                                                                       : 12) /
                                                            80));
            desk.deliver({{VideoKind::Camera, isKey, isExtra, 0, {}, rung.size, content}, rung.grades, now});
        }
    }

    MediaTime longestFreeze(MediaTime from, MediaTime to) const {
        MediaTime longest{};
        for (const auto& [time, frame] : shown) {
            if (time > from)
                longest = std::max(longest, time - std::exchange(from, time));
        }
        return std::max(longest, to - from);
    }

    qsizetype framesSince(MediaTime from) const {
        return std::ranges::count_if(shown, [from](const auto& each) { return each.first > from; });
    }

    int lines() const { return shown.empty() ? 0 : shown.back().second.fullSize.height(); }

    std::shared_ptr<const voice::VoiceKey> key;
    voice::Pipeline pipeline;
    voice::VideoDesk desk;
    voice::VideoExchange exchange;
    Line up;
    Line down;
    net::VideoInlet inlet;
    server::Viewer viewer;
    std::vector<std::pair<MediaTime, voice::VideoFrame>> shown;
    std::map<protocol::GradeSet, MediaTime> lastKeys;
    int keyFrames = 0;
};

class VideoPathTest : public QObject {
    Q_OBJECT

    crypto::Provider m_crypto = *crypto::Provider::create();
    MediaTime m_now{};
    /// The first sends, and the others look.
    std::deque<Member> m_members;
    /// What the server does to each piece.
    std::function<void(protocol::VideoPiece&)> m_meddle;

    Member& sender() { return m_members[0]; }

    Member& addViewer(int grade = 2) {
        Member& member = m_members.emplace_back(m_crypto, m_members.size() + 1, m_now);
        member.pipeline.mixer.addKey(*sender().key);
        member.desk.lookAt({{{sender().key->source}, grade}});
        return member;
    }

    void serve(Member& member) {
        while (const auto bytes = member.up.read(m_now)) {
            auto message = protocol::parseVideoMessage(*bytes).value();
            if (auto* packet = std::get_if<protocol::VideoPacket>(&message)) {
                member.inlet.arrived(packet->sequence, m_now);
                if (!packet->piece)
                    continue;
                m_meddle(*packet->piece);
                for (Member& other : m_members)
                    other.viewer.offer(*packet->piece, m_now);
            } else if (const auto* report = std::get_if<protocol::VideoReport>(&message)) {
                member.viewer.outlet.take(*report, m_now);
            } else {
                member.viewer.lookAt(std::get<protocol::VideoViews>(message), m_now);
            }
        }
        if (const auto report = member.inlet.report(m_now))
            member.down.write(protocol::encodeVideoMessage(*report), m_now);
        member.viewer.outlet.pump(m_now, [&](ByteView message) { member.down.write(message, m_now); });
    }

    /// Gives the time at which it began.
    MediaTime run(MediaTime length) {
        const MediaTime start = m_now;
        for (; m_now < start + length; m_now += 2ms) {
            if (m_now % 34ms == 0ms)
                sender().film(static_cast<int>(m_now / 34ms), m_now);
            const auto sound =
                m_now % 10ms == 0ms ? sender().pipeline.transmitter.push({}, true) : std::nullopt;
            server::Viewer::Demands demands;
            for (Member& member : m_members) {
                while (const auto message = member.down.read(m_now))
                    member.exchange.receive(*message, m_now);
                if (sound)
                    member.pipeline.mixer.receive(*sound);
                if (m_now % 10ms == 0ms) {
                    member.pipeline.mixer.play();
                    member.exchange.noteBlock(m_now);
                }
                member.exchange.advance(m_now);
                serve(member);
                if (m_now % 50ms == 0ms)
                    member.viewer.allot(demands);
            }
            if (m_now % 50ms == 0ms)
                sender().down.write(protocol::encodeVideoMessage(demands[sender().key->source]), m_now);
        }
        return start;
    }

private Q_SLOTS:
    void init() {
        m_members.clear();
        m_now = 1h;
        m_meddle = [](protocol::VideoPiece& piece) { QVERIFY(!piece.bytes.contains("picture picture")); };
        m_members.emplace_back(m_crypto, 1, m_now).desk.offer(VideoKind::Camera, true);
    }

    void onlyWhatIsLookedAtIsSent() {
        run(2s);
        QCOMPARE_LT(sender().up.bytes, 100);
        Member& small = addViewer(0);
        Member& away = addViewer();
        away.desk.lookAt({});
        run(3s);
        const qint64 before = sender().up.bytes;
        run(4s);
        QCOMPARE(small.lines(), 180);
        QCOMPARE_LT((sender().up.bytes - before) * 8 / 4, 180'000);
        QCOMPARE(away.down.bytes, 0);
        QCOMPARE(sender().keyFrames, 1);
    }

    void aSlowLinkSlowsNobodyElse() {
        const Member& fast = addViewer();
        Member& slow = addViewer();
        Member& slowest = addViewer();
        slow.down.bitRate = 700'000;
        slowest.down.bitRate = 130'000;
        run(10s);
        const MediaTime start = run(40s);
        QCOMPARE(fast.lines(), 720);
        QCOMPARE_GT(fast.framesSince(start), 29 * 40);
        QCOMPARE(slow.lines(), 360);
        QCOMPARE_LT(slow.longestFreeze(start, m_now) / 1ms, 500);
        QCOMPARE(slowest.lines(), 180);
        QCOMPARE_GT(slowest.framesSince(start), 13 * 40);
        QCOMPARE_LT(slowest.framesSince(start), 20 * 40);
    }

    void lostPiecesAreSentAgainAndCostNoKeyFrame_data() {
        QTest::addColumn<bool>("atSender");
        QTest::newRow("the sender's link") << true;
        QTest::newRow("the viewer's link") << false;
    }

    void lostPiecesAreSentAgainAndCostNoKeyFrame() {
        QFETCH(const bool, atSender);
        Member& viewer = addViewer();
        Member& struck = atSender ? sender() : viewer;
        struck.up.delay = struck.down.delay = 50ms;
        run(5s);
        struck.up.loss = struck.down.loss = 0.05;
        const int keyFrames = sender().keyFrames;
        const MediaTime start = run(60s);
        QCOMPARE_LT(viewer.longestFreeze(start, m_now) / 1ms, 500);
        QCOMPARE_GT(viewer.framesSince(start), 27 * 60);
        QCOMPARE(viewer.lines(), 720);
        QCOMPARE(sender().keyFrames, keyFrames);
    }

    void theRateFollowsALinkDownAndUp_data() { lostPiecesAreSentAgainAndCostNoKeyFrame_data(); }

    void theRateFollowsALinkDownAndUp() {
        QFETCH(const bool, atSender);
        Member& viewer = addViewer();
        Line& line = atSender ? sender().up : viewer.down;
        line.bitRate = 2'900'000;
        run(5s);
        QCOMPARE(viewer.lines(), 720);
        line.bitRate = 400'000;
        const MediaTime start = run(3s);
        QCOMPARE_LT(line.longestQueue / 1ms, 500);
        line.longestQueue = {};
        run(30s);
        QCOMPARE_LT(line.longestQueue / 1ms, 150);
        QCOMPARE_LT(viewer.longestFreeze(start, m_now) / 1ms, 1000);
        line.bitRate = 2'900'000;
        run(25s);
        QCOMPARE(viewer.lines(), 720);
    }

    void aSlowFrameOfAScreenArrivesBesideACamera() {
        Member& viewer = addViewer(0);
        const VideoTrack screen{sender().key->source, VideoKind::Screen};
        viewer.desk.lookAt({{screen}, {{screen.source}}});
        viewer.down.bitRate = 450'000;
        sender().desk.offer(VideoKind::Screen, true);
        run(2s);
        sender().desk.deliver(
            {{VideoKind::Screen, true, false, 0, {}, {1920, 1080}, QByteArray(500'000, 's')}, 7, m_now});
        run(30s);
        QVERIFY(std::ranges::any_of(viewer.shown,
                                    [](const auto& each) { return each.second.kind == VideoKind::Screen; }));
    }

    void tracksThatNobodySendsEarnNoPadding() {
        Member& viewer = addViewer();
        viewer.viewer.lookAt({{{77}, 2}, {{78}, 2}}, m_now);
        qsizetype sent = 0;
        for (int step = 0; step < 100; ++step)
            viewer.viewer.outlet.pump(m_now + step * 10ms,
                                      [&sent](ByteView message) { sent += message.size(); });
        QCOMPARE(sent, 0);
    }

    void afterAnOutageThePictureIsBackAndNoLater() {
        Member& viewer = addViewer();
        run(3s);
        viewer.down.loss = viewer.up.loss = 1;
        run(10s);
        viewer.down.loss = viewer.up.loss = 0;
        run(5s);
        QCOMPARE_GT(viewer.framesSince(m_now - 1s), 13);
        QCOMPARE_LT((m_now - 1h - viewer.shown.back().second.time) / 1ms, 400);
    }

    void whatTheServerChangesIsNotShown_data() {
        QTest::addColumn<int>("change");
        QTest::newRow("a byte") << 0;
        QTest::newRow("the number") << 1;
        QTest::newRow("the count") << 2;
    }

    void whatTheServerChangesIsNotShown() {
        QFETCH(const int, change);
        const Member& viewer = addViewer(1);
        run(2s);
        const auto honest = std::exchange(m_meddle, [change](protocol::VideoPiece& piece) {
            piece.bytes.back() = static_cast<char>(piece.bytes.back() ^ (change == 0 ? 1 : 0));
            piece.frame += change == 1 ? 1'000'000 : 0;
            piece.count = static_cast<std::uint16_t>(piece.count + (change == 2 ? 1 : 0));
        });
        run(500ms);
        QCOMPARE(viewer.framesSince(run(2s)), 0);
        m_meddle = honest;
        run(3s);
        QCOMPARE_GT(viewer.framesSince(m_now - 1s), 25);
    }

    void aNewKeyShutsOutWhoeverLacksIt() {
        Member& staying = addViewer(1);
        const Member& gone = addViewer(1);
        run(2s);
        const auto key = bench::randomVoiceKey(m_crypto, {}, sender().key->source, 1);
        sender().pipeline.transmitter.useKeyNow(*key);
        const MediaTime start = run(200ms);
        staying.pipeline.mixer.addKey(*key);
        run(2s);
        QCOMPARE(gone.framesSince(start + 100ms), 0);
        QCOMPARE_GE(staying.framesSince(start), 60);
    }
};

} // namespace sotto::test

QTEST_GUILESS_MAIN(sotto::test::VideoPathTest)
#include "video_path_test.moc"

#include "client/gui/features/call/calls.h"

#include "client/core/api/conversations.h"
#include "client/gui/features/call/phone_line.h"

#include <QDir>
#include <QSettings>

namespace sotto::gui {
namespace {

constexpr auto CameraSetting = "camera"_L1;
constexpr auto PushToTalkSetting = "pushToTalk"_L1;

QLatin1StringView deviceSetting(hardware::SoundWay way) {
    return way == hardware::SoundWay::Input ? "microphone"_L1 : "speaker"_L1;
}

bool ringsIn(const QList<voice::OpenCall>& calls, const QString& conversation) {
    return std::ranges::any_of(calls, [&](const voice::OpenCall& call) {
        return call.ringing && call.conversation == conversation;
    });
}

} // namespace

Calls::Calls(CoreThread& core, const ChatListModel& chats)
    : m_core(core), m_chats(chats), m_settingsFile(QDir(core.profileFolder()).filePath(u"sound.ini"_s)),
      m_line(std::make_shared<PhoneLine>()) {
    const QSettings settings(m_settingsFile, QSettings::IniFormat);
    for (const auto way : {hardware::SoundWay::Input, hardware::SoundWay::Output})
        m_sound->choose(way, settings.value(deviceSetting(way)).toString().toUtf8());
    m_video.chooseCamera(settings.value(CameraSetting).toString().toUtf8());
    connect(&m_video, &CallVideo::cameraChosen, this,
            [this](const QByteArray& id) { store(CameraSetting, QString::fromUtf8(id)); });
    connect(&m_video, &CallVideo::changed, this, &Calls::changed);
    m_pushToTalk = settings.value(PushToTalkSetting).toBool();
    applyMuting();

    // It gets no events, so whichever thread lets go last may destroy it.
    m_line->moveToThread(nullptr);
    connect(m_line.get(), &PhoneLine::openCallsChanged, this, [this](const QList<voice::OpenCall>& calls) {
        m_heardCalls = calls;
        listOpenCalls();
    });
    connect(&core, &CoreThread::entriesUpdated, this, &Calls::markHandledRingsRead);
    connect(&chats, &ChatListModel::dataChanged, this, &Calls::listOpenCalls);
    connect(m_line.get(), &PhoneLine::missed, this,
            [this](const QString& conversation, const QString& caller) {
                if (!isHushed(conversation))
                    Q_EMIT missed(conversation, caller);
            });
    connect(m_line.get(), &PhoneLine::statusChanged, this, [this](const voice::CallStatus& status) {
        m_status = status;
        Q_EMIT changed();
    });
    connect(m_line.get(), &PhoneLine::ended, this, [this](const voice::CallEnd& end) {
        if (m_status && m_status->conversation == end.conversation)
            m_status.reset();
        if (--m_joined == 0)
            m_video.reset();
        setPushed(false);
        Q_EMIT ended(end);
    });
    core.run([line = m_line, environment = core.environment()](core::Client& client) {
        const voice::Phone* phone = &line->phone.emplace(environment, client);
        constexpr auto Direct = Qt::DirectConnection;
        connect(phone, &voice::Phone::openCallsChanged, line.get(), &PhoneLine::openCallsChanged, Direct);
        connect(phone, &voice::Phone::missed, line.get(), &PhoneLine::missed, Direct);
        connect(phone, &voice::Phone::statusChanged, line.get(), &PhoneLine::statusChanged, Direct);
        connect(phone, &voice::Phone::ended, line.get(), &PhoneLine::ended, Direct);
    });
}

Calls::~Calls() {
    m_sound->muted = true;
    m_core.run([line = m_line](core::Client&) { line->phone.reset(); });
}

void Calls::withPhone(std::function<void(voice::Phone&)> work) {
    m_core.run([line = m_line, work = std::move(work)](core::Client&) { work(*line->phone); });
}

void Calls::join(const QString& conversation) {
    if (m_status && m_status->conversation == conversation)
        return;
    m_sound->microphone = hardware::SoundControls::DeviceState::Unknown;
    m_sound->speaker = hardware::SoundControls::DeviceState::Unknown;
    // A call that replaces another keeps the muting, or the old one would hear what the user meant to hide.
    if (!m_status) {
        // At once, so that a double click rings only once.
        m_status = {conversation};
        setMuted(false);
    }
    ++m_joined;
    withPhone([conversation, sound = m_sound, desk = m_video.reset(),
               line = m_line.get()](voice::Phone& phone) {
        const auto joined = phone.join(
            conversation, [sound] { return std::make_shared<hardware::SoundCard>(sound); }, {.video = desk});
        if (joined)
            return;
        // The window has let go of the earlier call's video, so that call cannot go on.
        phone.hangUp();
        Q_EMIT line->ended({conversation, voice::CallEnd::Reason::Failed, joined.error()});
    });
}

void Calls::decline(const QString& conversation) {
    withPhone([conversation](voice::Phone& phone) { phone.decline(conversation); });
}

void Calls::hangUp() {
    setMuted(true);
    m_video.reset();
    withPhone([](voice::Phone& phone) { phone.hangUp(); });
}

void Calls::listOpenCalls() {
    QList<voice::OpenCall> calls = m_heardCalls;
    for (voice::OpenCall& call : calls)
        call.ringing = call.ringing && !isHushed(call.conversation);
    if (calls == m_openCalls)
        return;
    const QList<voice::OpenCall> before = std::exchange(m_openCalls, calls);
    for (const voice::OpenCall& call : before) {
        if (call.ringing && !ringsIn(calls, call.conversation))
            Q_EMIT stoppedRinging(call.conversation);
    }
    for (const voice::OpenCall& call : calls) {
        if (call.ringing && !ringsIn(before, call.conversation))
            Q_EMIT beganRinging(call.conversation, call.caller);
    }
    Q_EMIT changed();
}

/// A call that the user answered or declined is no news, but the messages before it may be.
void Calls::markHandledRingsRead(const QList<core::Entry>& entries) {
    for (const core::Entry& ring : entries) {
        if (!ring.unread ||
            (ring.call != core::CallOutcome::Answered && ring.call != core::CallOutcome::Declined))
            continue;
        m_core.attempt([name = ring.conversation, lamport = ring.lamport](core::Client& client) {
            const auto first = client.conversations().firstUnread(name);
            return first && *first == lamport ? client.conversations().markRead(name, lamport)
                                              : withoutValue(first);
        });
    }
}

void Calls::setMuted(bool muted) {
    m_muted = muted;
    applyMuting();
}

void Calls::setPushToTalk(bool used) {
    m_pushToTalk = used;
    m_pushed = false;
    store(PushToTalkSetting, used);
    applyMuting();
}

void Calls::setPushed(bool pushed) {
    m_pushed = pushed;
    applyMuting();
}

void Calls::applyMuting() {
    m_sound->muted = m_muted || (m_pushToTalk && !m_pushed);
    Q_EMIT changed();
}

void Calls::chooseDevice(hardware::SoundWay way, const QByteArray& id) {
    m_sound->choose(way, id);
    store(deviceSetting(way), QString::fromUtf8(id));
}

void Calls::store(QLatin1StringView key, const QVariant& value) const {
    QSettings settings(m_settingsFile, QSettings::IniFormat);
    settings.setValue("version"_L1, 1);
    settings.setValue(key, value);
}

} // namespace sotto::gui

#pragma once

#include "client/gui/features/call/call_video.h"
#include "client/gui/state/chat_list_model.h"
#include "client/gui/state/chat_naming.h"
#include "client/gui/state/core_thread.h"
#include "client/hardware/sound_card.h"
#include "client/voice/call/types.h"

namespace sotto::voice {
class Phone;
} // namespace sotto::voice

namespace sotto::gui {

class PhoneLine;

/// The window's side of the phone, which lives on the core's thread: what the call widgets show, and all that
/// they can do. Destroy it before the profile closes; that hangs up.
class Calls : public QObject {
    Q_OBJECT

public:
    /// `chats` outlives this object.
    Calls(CoreThread& core, const ChatListModel& chats);
    ~Calls() override;

    QString titleOf(const QString& conversation) const {
        return gui::titleOf(m_chats.chatWith(conversation));
    }
    /// Of the call that this device is in.
    const std::optional<voice::CallStatus>& status() const { return m_status; }
    /// A call in a muted chat is listed, but does not ring.
    const QList<voice::OpenCall>& openCalls() const { return m_openCalls; }
    const hardware::SoundControls& sound() const { return *m_sound; }

    CallVideo& video() { return m_video; }
    const CallVideo& video() const { return m_video; }

    /// Only this opens the microphone. The camera and the sharing of an earlier call end.
    void join(const QString& conversation);
    void decline(const QString& conversation);
    void hangUp();

    bool isMuted() const { return m_muted; }
    void setMuted(bool muted);
    bool usesPushToTalk() const { return m_pushToTalk; }
    void setPushToTalk(bool used);
    /// Whether the key or the button for push to talk is down.
    bool isPushed() const { return m_pushed; }
    void setPushed(bool pushed);
    /// An empty id stands for the system's default.
    void chooseDevice(hardware::SoundWay way, const QByteArray& id);

Q_SIGNALS:
    /// Anything that the getters give, except what sound() measures.
    void changed();
    void ended(const sotto::voice::CallEnd& end);
    /// For notifications.
    void beganRinging(const QString& conversation, const QString& caller);
    void stoppedRinging(const QString& conversation);
    void missed(const QString& conversation, const QString& caller);

private:
    void withPhone(std::function<void(voice::Phone&)> work);
    bool isHushed(const QString& conversation) const {
        return m_chats.chatWith(conversation).options.isQuiet(wallNow());
    }
    void listOpenCalls();
    void markHandledRingsRead(const QList<core::Entry>& entries);
    void applyMuting();
    void store(QLatin1StringView key, const QVariant& value) const;

    CoreThread& m_core;
    const ChatListModel& m_chats;
    QString m_settingsFile;
    std::shared_ptr<PhoneLine> m_line;
    std::shared_ptr<hardware::SoundControls> m_sound = std::make_shared<hardware::SoundControls>();
    CallVideo m_video;
    std::optional<voice::CallStatus> m_status;
    /// Calls that were joined and have not ended. One that replaces another comes before that one's end.
    int m_joined = 0;
    /// As the phone has them, whether or not their chats are muted.
    QList<voice::OpenCall> m_heardCalls;
    QList<voice::OpenCall> m_openCalls;
    bool m_muted = false;
    bool m_pushToTalk = false;
    bool m_pushed = false;
};

} // namespace sotto::gui

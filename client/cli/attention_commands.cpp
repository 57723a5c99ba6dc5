#include "client/cli/commands.h"
#include "client/core/api/conversations.h"
#include "client/core/api/durations.h"

#include <QDateTime>

namespace sotto::cli {
namespace {

using core::ChatOptions;

/// They come the newest first, and are printed as a history is.
void printList(Job& job, const Result<QList<core::Entry>>& entries) {
    if (!job.check(entries))
        return;
    std::for_each(entries->rbegin(), entries->rend(),
                  [&job](const core::Entry& entry) { printEntry(job, entry); });
    job.finish(ExitCode::Done);
}

void setFollowing(Job& job, bool following) {
    actAndTell(job, {}, [&job, following]() -> Result<QString> {
        const auto thread = job.client().conversations().threadOf(job.argument(0));
        const auto set = thread ? job.client().conversations().setOptions(*thread, {.following = following})
                                : thread.error();
        if (!set)
            return set.error();
        job.print({{u"id"_s, core::rootOf(*thread)}}, core::rootOf(*thread));
        return QString();
    });
}

/// False for a word that is none of the command's.
bool applyWord(ChatOptions& options, const QString& word, WallTime mutedUntil) {
    if (word == "all"_L1 || word == "mentions"_L1) {
        options.mentionsOnly = word == "mentions"_L1;
        options.mutedUntil = {};
    } else if (word == "mute"_L1) {
        options.mutedUntil = mutedUntil;
    } else if (word == "pin"_L1 || word == "unpin"_L1) {
        options.pinned = word == "pin"_L1;
    } else if (word == "archive"_L1 || word == "unarchive"_L1) {
        options.archived = word == "archive"_L1;
    } else if (word == "unread"_L1) {
        options.markedUnread = true;
    } else {
        return word.isNull();
    }
    return true;
}

void printChat(Job& job, const core::Chat& chat) {
    const ChatOptions& options = chat.options;
    const bool isMuted = options.mutedUntil > job.environment().clock.now();
    const QString level = isMuted ? u"muted"_s : options.mentionsOnly ? u"mentions"_s : u"all"_s;
    QJsonObject json{{u"notify"_s, level},
                     {u"pinned"_s, options.pinned},
                     {u"archived"_s, options.archived},
                     {u"marked_unread"_s, options.markedUnread},
                     {u"unread"_s, chat.unread},
                     {u"unread_replies"_s, chat.unreadReplies},
                     {u"mentions"_s, chat.mentions}};
    QStringList words{"notify: "_L1 + level, u"unread: %1"_s.arg(chat.unread),
                      u"mentions: %1"_s.arg(chat.mentions)};
    if (isMuted && options.mutedUntil < ChatOptions::ForGood) {
        const QString until =
            QDateTime::fromMSecsSinceEpoch(options.mutedUntil.count()).toUTC().toString(Qt::ISODateWithMs);
        json["muted_until"_L1] = until;
        words.first() += " until "_L1 + until;
    }
    for (const auto& [isSet, word] :
         {std::pair(options.pinned, u"pinned"_s), std::pair(options.archived, u"archived"_s),
          std::pair(options.markedUnread, u"marked as unread"_s)}) {
        if (isSet)
            words.append(word);
    }
    job.print(json, words.join("; "_L1));
}

} // namespace

void runPinned(Job& job) {
    if (job.openProfile())
        withHistory(job, job.argument(0), std::nullopt,
                    [&job] { printList(job, job.client().conversations().pinned(job.argument(0))); });
}

void runMentions(Job& job) {
    if (job.openProfile())
        printList(job, job.client().conversations().mentions());
}

void runThreads(Job& job) {
    if (job.openProfile())
        printList(job, job.client().conversations().followedThreads());
}

void runFollow(Job& job) {
    setFollowing(job, true);
}

void runUnfollow(Job& job) {
    setFollowing(job, false);
}

void runChat(Job& job) {
    const QString word = job.argument(1);
    const auto time = core::parseDuration(job.argument(2));
    const bool hasTime = job.invocation().arguments.size() > 2;
    if (ChatOptions any;
        !applyWord(any, word, {}) || (hasTime && (word != "mute"_L1 || !time || *time == 0s))) {
        job.finish(
            ExitCode::Usage,
            u"chat takes all, mentions, mute, mute with a time such as 8h, pin, unpin, archive, unarchive or unread."_s);
        return;
    }
    actAndTell(job, {}, [&job, word, time, hasTime]() -> Result<QString> {
        core::Conversations& chats = job.client().conversations();
        const auto found = chats.chat(job.argument(0));
        if (!found)
            return found.error();
        core::Chat chat = found->value_or(core::Chat());
        applyWord(chat.options, word, hasTime ? job.environment().clock.now() + *time : ChatOptions::ForGood);
        if (const auto set = word.isNull() ? Result<>() : chats.setOptions(job.argument(0), chat.options);
            !set)
            return set.error();
        printChat(job, chat);
        return QString();
    });
}

} // namespace sotto::cli

#include "client/core/wording.h"

#include <QCoreApplication>

#include <algorithm>
#include <array>

namespace sotto::core {
namespace {

struct Sentence {
    ErrorCode code;
    /// %1 stands for Error::detail.
    const char* text;
};

// clang-format off
constexpr std::array Sentences{
    Sentence{ErrorCode::Malformed, QT_TRANSLATE_NOOP("Error",
        "The server sent something that this version cannot read. Update Sotto, or tell your admin.")},
    Sentence{ErrorCode::TooLarge, QT_TRANSLATE_NOOP("Error",
        "That is more than the server takes at once. Send less.")},
    Sentence{ErrorCode::BadSignature, QT_TRANSLATE_NOOP("Error",
        "The server sent keys with a signature that does not match. Tell your admin.")},
    Sentence{ErrorCode::BadKey, QT_TRANSLATE_NOOP("Error",
        "The server sent a key that cannot be used. Tell your admin.")},
    Sentence{ErrorCode::NewerFormat, QT_TRANSLATE_NOOP("Error",
        "That was made by a newer version of Sotto. Update Sotto.")},
    Sentence{ErrorCode::CryptoUnavailable, QT_TRANSLATE_NOOP("Error",
        "%1")},
    Sentence{ErrorCode::DiskFull, QT_TRANSLATE_NOOP("Error",
        "This computer's disk is full. Free some space; nothing that was sent to you is lost.")},
    Sentence{ErrorCode::Storage, QT_TRANSLATE_NOOP("Error",
        "The profile cannot be read or written (%1). Check its disk and permissions.")},
    Sentence{ErrorCode::Damaged, QT_TRANSLATE_NOOP("Error",
        "The profile is damaged. Put back a copy of it, or join again in a new profile.")},
    Sentence{ErrorCode::NotALink, QT_TRANSLATE_NOOP("Error",
        "That is not an invite link. Paste the whole link, which starts with sotto://.")},
    Sentence{ErrorCode::LinkCutOff, QT_TRANSLATE_NOOP("Error",
        "The invite link is cut off. Copy all of it and try again.")},
    Sentence{ErrorCode::LinkDamaged, QT_TRANSLATE_NOOP("Error",
        "The invite link has wrong or missing characters; it may be cut off. Copy all of it again.")},
    Sentence{ErrorCode::BadAddress, QT_TRANSLATE_NOOP("Error",
        "\"%1\" is not a server address. Give it as HOST:PORT.")},
    Sentence{ErrorCode::NameEmpty, QT_TRANSLATE_NOOP("Error",
        "The name is empty. Use 1 to 32 of a-z, 0-9, dot, underscore and hyphen.")},
    Sentence{ErrorCode::NameTooLong, QT_TRANSLATE_NOOP("Error",
        "The name is longer than 32 characters. Use a shorter one.")},
    Sentence{ErrorCode::NameCharacter, QT_TRANSLATE_NOOP("Error",
        "A name cannot contain %1. Use only a-z, 0-9, dot, underscore and hyphen.")},
    Sentence{ErrorCode::UnsupportedVersion, QT_TRANSLATE_NOOP("Error",
        "The server and this program have no protocol version in common. Update the older one.")},
    Sentence{ErrorCode::UnknownRequest, QT_TRANSLATE_NOOP("Error",
        "The server is too old for that. Ask your admin to update it.")},
    Sentence{ErrorCode::InviteUnknown, QT_TRANSLATE_NOOP("Error",
        "The server does not know this invite, or it was revoked. Ask your admin for a new one.")},
    Sentence{ErrorCode::InviteUsed, QT_TRANSLATE_NOOP("Error",
        "This invite has already been used. Ask your admin for a new one.")},
    Sentence{ErrorCode::InviteExpired, QT_TRANSLATE_NOOP("Error",
        "This invite has expired. Ask your admin for a new one.")},
    Sentence{ErrorCode::NameTaken, QT_TRANSLATE_NOOP("Error",
        "The name %1 is already taken. Choose another.")},
    Sentence{ErrorCode::UnknownUser, QT_TRANSLATE_NOOP("Error",
        "Unknown user: nobody on this server is called %1. Check the name in the list of users.")},
    Sentence{ErrorCode::UnknownDevice, QT_TRANSLATE_NOOP("Error",
        "The server no longer knows this account, and its name has been taken. Ask your admin.")},
    Sentence{ErrorCode::Removed, QT_TRANSLATE_NOOP("Error",
        "This account has been removed from the server. Ask your admin for a new invite.")},
    Sentence{ErrorCode::StaleDeviceList, QT_TRANSLATE_NOOP("Error",
        "The server has a newer list of your devices. Put back your latest copy of this profile.")},
    Sentence{ErrorCode::ForkedDeviceList, QT_TRANSLATE_NOOP("Error",
        "The server's list of %1's devices contradicts an earlier one. Tell %1 and your admin.")},
    Sentence{ErrorCode::RateLimited, QT_TRANSLATE_NOOP("Error",
        "The server has had too many attempts from here. Wait a minute and try again.")},
    Sentence{ErrorCode::MailboxFull, QT_TRANSLATE_NOOP("Error",
        "%1's mailbox is full. Your messages wait in the outbox, and go when there is room.")},
    Sentence{ErrorCode::ServerStorage, QT_TRANSLATE_NOOP("Error",
        "The server cannot store anything now; its disk may be full. Tell your admin.")},
    Sentence{ErrorCode::Refused, QT_TRANSLATE_NOOP("Error",
        "The server refused with \"%1\". Update Sotto, or tell your admin.")},
    Sentence{ErrorCode::Unreachable, QT_TRANSLATE_NOOP("Error",
        "The server at %1 does not answer. Check your connection and the address.")},
    Sentence{ErrorCode::WrongServer, QT_TRANSLATE_NOOP("Error",
        "The wrong server answers at %1: it lacks the right certificate. Check the address with your admin.")},
    Sentence{ErrorCode::Disconnected, QT_TRANSLATE_NOOP("Error",
        "There is no connection to the server. Try again when it is back.")},
    Sentence{ErrorCode::MissingPrekey, QT_TRANSLATE_NOOP("Error",
        "The server has no keys for %1 yet. Your messages go once they have been online.")},
    Sentence{ErrorCode::UnsupportedSuite, QT_TRANSLATE_NOOP("Error",
        "%1 uses encryption that this version lacks. Update Sotto.")},
    Sentence{ErrorCode::NoProfile, QT_TRANSLATE_NOOP("Error",
        "There is no profile in %1. Join with an invite link first.")},
    Sentence{ErrorCode::ProfileExists, QT_TRANSLATE_NOOP("Error",
        "There is already a profile in %1. Join in another folder.")},
    Sentence{ErrorCode::ProfileInUse, QT_TRANSLATE_NOOP("Error",
        "The profile in %1 is in use by another Sotto program. Close that one first.")},
    Sentence{ErrorCode::WrongPassphrase, QT_TRANSLATE_NOOP("Error",
        "Wrong passphrase. Check it and try again.")},
    Sentence{ErrorCode::EmptyPassphrase, QT_TRANSLATE_NOOP("Error",
        "The passphrase is empty. Choose one: it protects your messages on this computer.")},
    Sentence{ErrorCode::IsYourself, QT_TRANSLATE_NOOP("Error",
        "That is your own name. Choose someone else.")},
    Sentence{ErrorCode::NotAContact, QT_TRANSLATE_NOOP("Error",
        "%1 has not accepted you as a contact. Send a request first.")},
    Sentence{ErrorCode::AwaitingTheirAnswer, QT_TRANSLATE_NOOP("Error",
        "%1 has not accepted your request yet. Write when they have.")},
    Sentence{ErrorCode::AwaitingYourAnswer, QT_TRANSLATE_NOOP("Error",
        "You have not accepted %1's request yet. Accept it first.")},
    Sentence{ErrorCode::RequestDeclined, QT_TRANSLATE_NOOP("Error",
        "%1 declined your request. You can write only if they accept one.")},
    Sentence{ErrorCode::AlreadyAContact, QT_TRANSLATE_NOOP("Error",
        "%1 is already a contact. Just send a message.")},
    Sentence{ErrorCode::NoRequest, QT_TRANSLATE_NOOP("Error",
        "There is no request from %1 to answer. Send one yourself to reach them.")},
    Sentence{ErrorCode::Blocked, QT_TRANSLATE_NOOP("Error",
        "You have blocked %1. Unblock them first.")},
    Sentence{ErrorCode::NotBlocked, QT_TRANSLATE_NOOP("Error",
        "%1 is not blocked. There is nothing to undo.")},
    Sentence{ErrorCode::KeyChanged, QT_TRANSLATE_NOOP("Error",
        "%1's key has changed. Compare the new safety number with them, then trust the key.")},
    Sentence{ErrorCode::KeyUnchanged, QT_TRANSLATE_NOOP("Error",
        "%1's key has not changed. There is nothing to trust.")},
    Sentence{ErrorCode::SafetyNumberMalformed, QT_TRANSLATE_NOOP("Error",
        "That is not a safety number. Give all 60 digits.")},
    Sentence{ErrorCode::SafetyNumberDiffers, QT_TRANSLATE_NOOP("Error",
        "That is not your safety number with %1. Compare it again; if it still differs, someone may be in between.")},
    Sentence{ErrorCode::EmptyMessage, QT_TRANSLATE_NOOP("Error",
        "The message is empty. Write something first.")},
    Sentence{ErrorCode::MessageTooLong, QT_TRANSLATE_NOOP("Error",
        "The message is too long: the limit is 64 KiB. Send it in parts.")},
    Sentence{ErrorCode::NotText, QT_TRANSLATE_NOOP("Error",
        "The message is not valid UTF-8 text. Save it as UTF-8 and try again.")},
};
// clang-format on

/// A character may be invisible or look like another, so its number goes with it.
QString nameOfCharacter(const QString& character) {
    const char32_t code = character.toUcs4().value(0);
    const QString number = u"U+%1"_s.arg(static_cast<uint>(code), 4, 16, QChar(u'0')).toUpper();
    return QChar::isPrint(code) ? u"\"%1\" (%2)"_s.arg(character, number) : number;
}

} // namespace

QString describe(const Error& error) {
    const auto* found = std::ranges::find(Sentences, error.code, &Sentence::code);
    if (found == Sentences.end())
        return QCoreApplication::translate("Error", "Something unexpected went wrong (error %1). Try again.")
            .arg(static_cast<int>(error.code));
    const QString detail =
        error.code == ErrorCode::NameCharacter ? nameOfCharacter(error.detail) : error.detail.simplified();
    return QCoreApplication::translate("Error", found->text).replace("%1"_L1, detail);
}

} // namespace sotto::core

#pragma once

#include "common/base/literals.h"

#include <QString>

#include <cstdint>

namespace sotto {

/// Why something failed. Each program words these for its own users. The comment names what
/// Error::detail holds. Profiles store these by number, so a new one goes at the end.
enum class ErrorCode : std::uint8_t {
    // Data from outside
    Malformed,
    TooLarge,
    BadSignature,
    BadKey,
    NewerFormat,

    // This machine
    CryptoUnavailable, ///< a whole sentence
    DiskFull,
    Storage, ///< the system's or the database's reason
    Damaged,

    // Links, addresses and names
    NotALink,
    LinkCutOff,
    LinkDamaged,
    BadAddress, ///< the address
    NameEmpty,
    NameTooLong,
    NameCharacter, ///< the first character that is not allowed

    // Refusals by the server
    UnsupportedVersion,
    UnknownRequest,
    InviteUnknown,
    InviteUsed,
    InviteExpired,
    NameTaken,   ///< the name
    UnknownUser, ///< the name
    UnknownDevice,
    Removed,
    StaleDeviceList,
    ForkedDeviceList,
    RateLimited,
    MailboxFull, ///< the recipient's name
    ServerStorage,
    Refused, ///< the server's code, which this version does not know

    // The connection
    Unreachable, ///< the address
    WrongServer, ///< the address
    Disconnected,

    // The channel
    DecryptionFailed,
    MissingPrekey,
    UnsupportedSuite,

    // The profile
    NoProfile,     ///< the folder
    ProfileExists, ///< the folder
    ProfileInUse,  ///< the folder
    WrongPassphrase,
    EmptyPassphrase,
    Unused, ///< profiles store the later codes by number

    // Contacts and messages; detail is the other person's name
    IsYourself,
    NotAContact,
    AwaitingTheirAnswer,
    AwaitingYourAnswer,
    RequestDeclined,
    AlreadyAContact,
    NoRequest,
    Blocked,
    NotBlocked,
    KeyChanged,
    KeyUnchanged,
    SafetyNumberMalformed,
    SafetyNumberDiffers,
    EmptyMessage,
    MessageTooLong,
    NotText,
    UnknownMessage, ///< the id as given
    NotYourMessage,
    NotAnEmoji,
    BadTimer,
    BadDisplayName,
    BadAvatar,

    // Groups
    UnknownGroup, ///< the id as given
    BadTitle,
    NotInGroup,
    GroupInvitationOpen, ///< the group's id
    NotAnAdmin,
    AlreadyAMember, ///< the name
    NotAMember,     ///< the name
    GroupFull,
    NotTheOwner,

    // Devices and backups
    NotPrimary,
    NoSuchDevice, ///< the id as given
    TooManyDevices,
    IsThisDevice,
    LinkUnknown,
    LinkNeedsNoName,
    NotABackup,    ///< the path
    BackupDamaged, ///< the path

    // Files
    FileUnreadable, ///< the path, a colon and the system's reason
    FileUnwritable, ///< the same
    FileTooLarge,   ///< the limit, in words
    FileQuota,
    UnknownFile,
    FileDamaged,
    FileChanged, ///< the path
    NotAFile,
    Cancelled,

    // Calls
    CallFull,
    UnknownCall,
    NoMicrophone,

    // Devices, storage and damage
    CatchingUp,
    BadDeviceName,
    FileQuotaNear, ///< what is used of the quota, in words
    KeySlotDamaged,
    RowsDamaged, ///< how many

    // Safe defaults
    NotEncrypted,
    NetworkDisk, ///< the folder
    BadProxy,    ///< where it is set
    ProxyFailed, ///< the proxy's address
    NeedsProxy,  ///< the server's address
    NameUnfit,   ///< a user name to propose
    Uncleanable, ///< the file's name
    LinkDeclined,

    // Versions
    ServerOutdated,
    UpdateNeeded,

    // Owners
    IsTheOwner, ///< the name
    HandoverLost,
    TimerForAdmins,

    // The team
    NoTeam,
    TeamExists,
    NotTheFounder,
    TeamNotAdopted, ///< its owner's name
    NotATeamAdmin,
    NotTheTeamOwner,
    IsTheTeamOwner,
    NotAColleague,
    AlreadyAColleague,
    InviteRevoked,
    InviteForAnother,
    TeamBehind,
    TeamFull,
    NotVouchedFor, ///< the name
    NoMajority,

    // The directory log: lies, and then notices
    LogForked,
    LogFalseKey, ///< the name
    LogHidesDevices,
    LogHidesTeam,
    DevicesWithheld, ///< the name
    ServerRestored,
    AuthorityChanged,
    OtherAuthority, ///< the name

    // Recovery
    NotARecoveryLink,
    RecoveryUnknown,
    RecoveryLinkExists,
    RecoveryDelayed,   ///< the date
    RecoveryContested, ///< the date
    RecoveryNeedsLink,
    TooManyKeyChanges,
    IdentityReplaced,
    RecoveredAsOf, ///< the date
    RecoveredEmpty,
    NoBackupThatOld,
    BackupQuota,
    BackupFailed,
    OwnerContested,

    // Rooms and threads
    RoomBehind,
    RoomQuota,
    RoomFull,
    RoomArchived,
    RoomForAnnouncements,
    RoomNotOpen,
    RoomsNeedATeam,
    NotARoom,
    BadTopic,
    NoThreadsHere,
    NotASlackExport, ///< the cause

    // Acting on messages
    BadPoll,
    NotAPoll,
    BadVote,
    NotForwardable,
    StillSending,
    Unplayable,

    // Video
    NoCamera,
    CameraForbidden,
    CameraBusy,
    CameraUnfit,
    CameraLost,
    SharingUnavailable,
    SharingEnded,

    RemovedFromTeam, ///< the name
};

struct Error {
    ErrorCode code;
    /// Never message text or a key.
    QString detail;
};

} // namespace sotto

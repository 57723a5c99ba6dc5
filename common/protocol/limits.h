#pragma once

#include "common/base/literals.h"

#include <QtGlobal>

namespace sotto::protocol {

inline constexpr int ProtocolVersion = 2;
inline constexpr quint16 DefaultPort = 7468;

/// A message's text, in bytes of UTF-8.
inline constexpr qsizetype MaxTextSize = qsizetype{64} * 1024;
/// Holds the longest text even if JSON escapes every byte of it as six.
inline constexpr qsizetype MaxEnvelopeSize = qsizetype{512} * 1024;
/// A frame's type and body.
inline constexpr qsizetype MaxFrameSize = qsizetype{1024} * 1024;
/// Holds a join with the largest device list, and no more, because strangers may send this much.
inline constexpr qsizetype MaxFrameSizeBeforeLogin = qsizetype{64} * 1024;
inline constexpr qsizetype MaxRecordSize = qsizetype{32} * 1024;

inline constexpr qsizetype MaxNameLength = 32;
inline constexpr qsizetype MaxDevices = 8;
/// How many earlier device lists a list names, and so how far back a fork shows.
inline constexpr qsizetype MaxAncestors = 64;
inline constexpr int RsaBits = 3072;
/// For each device and suite.
inline constexpr qsizetype MaxOneTimePrekeys = 200;
inline constexpr qsizetype MaxOneTimePrekeySize = 4096;
inline constexpr qsizetype MaxUsersPerPage = 100;
inline constexpr qsizetype MaxWatchedNames = 1000;

/// A client pings after this long without a byte from the server, and gives up after SilenceLimit.
inline constexpr auto PingInterval = 15s;
inline constexpr auto SilenceLimit = 35s;
/// The server closes a connection from which it has read nothing for this long.
inline constexpr auto ServerSilenceLimit = 90s;

/// The largest whole number that every JSON parser holds exactly.
inline constexpr qint64 MaxJsonInteger = qint64{1} << 53;

} // namespace sotto::protocol

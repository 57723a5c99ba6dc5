#pragma once

// What a front end sees of the layers below this folder.

#include "client/core/model/changes.h"
#include "client/core/model/environment.h"
#include "client/core/model/file_places.h"
#include "client/core/model/message_kinds.h"
#include "client/core/model/network.h"
#include "client/core/model/transfer.h"
#include "client/core/model/types.h"
#include "client/core/net/proxy_setting.h"
#include "client/store/profile_folder.h"

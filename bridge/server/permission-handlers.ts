import { messageOf } from '../../core/errors.ts';
import type { PERMISSION_REQUESTS } from '../../core/permission-protocol.ts';
import type { Permissions } from '../access/permissions.ts';
import type { Handlers } from './handlers.ts';

export interface PermissionParts {
  permissions: Permissions;
}

export function permissionHandlers({ permissions }: PermissionParts): Pick<Handlers, keyof typeof PERMISSION_REQUESTS> {
  return {
    permissions() {
      const requests = permissions.requests();
      try {
        return { requests, allowed: permissions.allowed() };
      } catch (error) {
        // A damaged file must not hide the requests that do not depend on it.
        return { requests, allowed: [], problem: messageOf(error) };
      }
    },

    answerPermission({ id, answer }) {
      permissions.answer(id, answer);
      return {};
    },

    revokePermission: ({ agent, key }) => ({ revoked: permissions.revoke(agent, key) }),

    attendPermissions() {
      permissions.attend();
      return {};
    },
  };
}

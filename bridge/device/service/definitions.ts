// The text that each service manager is given. None holds a key: the program reads its environment from beside itself.

export interface Launch {
  /** Letters, digits and dashes; one a vault. */
  name: string;
  node: string;
  program: string;
}

/** The argument on which the program keeps a bridge running. */
export const KEEPER_FLAG = '--service';
/** The program restarts a bridge by itself, so a manager has only to restart the program, and seldom. */
const RESTART_SECONDS = 60;

export function systemdUnit({ name, node, program }: Launch): string {
  // systemd refuses a quote or a backslash in the executable's path, but not in an argument.
  const words = ['/bin/sh', '-c', 'exec "$0" "$@"', node, program, KEEPER_FLAG];
  const quoted = words.map((word) => `"${printable(word).replace(/["\\]/g, '\\$&').replace(/[%$]/g, '$&$&')}"`);
  return `[Unit]
Description=Vaultroom bridge (${name})
StartLimitIntervalSec=${10 * RESTART_SECONDS}
StartLimitBurst=5

[Service]
ExecStart=${quoted.join(' ')}
Restart=on-failure
RestartSec=${RESTART_SECONDS}
KillMode=mixed

[Install]
WantedBy=default.target
`;
}

export function launchdPlist({ name, node, program }: Launch): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>${name}</string>
  <key>ProgramArguments</key>
  <array>
    <string>${xml(node)}</string>
    <string>${xml(program)}</string>
    <string>${KEEPER_FLAG}</string>
  </array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ThrottleInterval</key><integer>${RESTART_SECONDS}</integer>
  <key>ExitTimeOut</key><integer>20</integer>
  <key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`;
}

/** `conhost --headless` gives Node a console with no window. Priority 5 is a normal program's; the default is lower. */
export function windowsTask({ name, node, program }: Launch, user: string): string {
  // Task Scheduler replaces %NAME% and has no escape for it. A name cannot span folders.
  const unsafe = [node, program].find((path) => /%[^%\\]+%/.test(path));
  if (unsafe) throw new Error(`Windows would read part of ${unsafe} as a variable. Use a folder without a pair of %.`);
  return `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Vaultroom bridge (${name})</Description></RegistrationInfo>
  <Triggers>
    <LogonTrigger><Enabled>true</Enabled><UserId>${xml(user)}</UserId></LogonTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>${xml(user)}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%SystemRoot%\\System32\\conhost.exe</Command>
      <Arguments>--headless "${xml(node)}" "${xml(program)}" ${KEEPER_FLAG}</Arguments>
    </Exec>
  </Actions>
</Task>
`;
}

function xml(text: string): string {
  return printable(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function printable(text: string): string {
  if (/\p{Cc}/u.test(text))
    throw new Error(`${JSON.stringify(text)} holds a control character, which a service cannot name. Rename it.`);
  return text;
}

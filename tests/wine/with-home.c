/* Runs its arguments with USERPROFILE set to HOME. Wine puts its own folder there whenever the host
 * starts a program, so a test's home folder would get lost on the way through a script. */
#include <stdlib.h>
#include <wchar.h>
#include <windows.h>

int wmain(void)
{
    SetEnvironmentVariableW(L"USERPROFILE", _wgetenv(L"HOME"));

    /* Wine puts our own name in quotes. */
    wchar_t *command = wcschr(GetCommandLineW() + 1, L'"') + wcslen(L"\" ");

    STARTUPINFOW start = {.cb = sizeof start};
    PROCESS_INFORMATION child;
    DWORD status = 127;
    if (CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return status;
}

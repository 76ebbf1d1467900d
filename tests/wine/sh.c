/* A sh.exe for Wine, in place of the one that Git for Windows brings. It hands its arguments to the
 * host's shell. Windows' pipes don't reach the host, so input and output pass through files, and
 * the output comes only at the end. */
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define MOST_WORDS 1024

typedef LONG(WINAPI *HostSpawn)(char *const words[], int wait);
typedef LONG(WINAPI *CompareObjects)(HANDLE first, HANDLE second);

/* Takes the folder and the three files, and runs the rest with no variables but the given ones. */
static const char LAUNCHER[] =
    "cd \"$1\" && exec <\"$2\" >>\"$3\" 2>>\"$4\" && shift 4 && "
    "env -i WINEPREFIX=\"$WINEPREFIX\" WINEDEBUG=-all LC_CTYPE=C.UTF-8 \"$@\"";

static char *words[MOST_WORDS + 1];
static int word_count;

static void add(const char *word)
{
    if (word_count == MOST_WORDS)
        abort();
    words[word_count++] = strdup(word);
}

static char *utf8(const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *bytes = malloc(size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, size, NULL, NULL);
    return bytes;
}

static char *joined(const char *first, const char *second)
{
    char *both = malloc(strlen(first) + strlen(second) + 1);
    return strcat(strcpy(both, first), second);
}

/* Wine's drive Z: is the host's root, so `Z:\tmp\a` anywhere in the text becomes `/tmp/a`. */
static char *for_host(const char *text)
{
    char *result = strdup(text);
    char *next = result;
    int is_in_path = 0;

    for (; *text; text++) {
        if (!strncmp(text, "Z:\\", 3) || !strncmp(text, "Z:/", 3)) {
            text += 2;
            is_in_path = 1;
        }
        if (strchr("\n'\";", *text))
            is_in_path = 0;
        *next++ = is_in_path && *text == '\\' ? '/' : *text;
    }

    *next = 0;
    return result;
}

/* Wine drops the host's PATH and HOME, and gives a Windows program WINEPATH and WINEHOME instead. */
static void add_variable(const char *variable)
{
    if (variable[0] == '=' || !strncmp(variable, "WINE", 4))
        return;

    if (!strnicmp(variable, "PATH=", 5)) {
        char *folders = for_host(variable + 5);
        for (char *separator; (separator = strchr(folders, ';'));)
            *separator = ':';
        add(joined("PATH=", joined(folders, ":/usr/bin:/bin")));
        add(joined("WINEPATH=", variable + 5));
        return;
    }

    if (!strncmp(variable, "HOME=", 5))
        add(joined("WINE", variable));
    add(for_host(variable));
}

static void copy(FILE *from, FILE *to)
{
    char bytes[4096];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, from));)
        fwrite(bytes, 1, count, to);
}

static char *new_file(void)
{
    char path[MAX_PATH];
    GetTempFileNameA("Z:\\tmp", "sh", 0, path);
    return strdup(path);
}

static void save_input(const char *path)
{
    FILE *file = fopen(path, "wb");
    if (GetFileType(GetStdHandle(STD_INPUT_HANDLE)) != FILE_TYPE_CHAR)
        copy(stdin, file);
    fclose(file);
}

static void pass_on(const char *path, FILE *stream)
{
    FILE *file = fopen(path, "rb");
    copy(file, stream);
    fclose(file);
    remove(path);
}

static int has_one_output(void)
{
    CompareObjects compare = (CompareObjects)GetProcAddress(GetModuleHandleA("ntdll"), "NtCompareObjects");
    return compare(GetStdHandle(STD_OUTPUT_HANDLE), GetStdHandle(STD_ERROR_HANDLE)) == 0;
}

/* Git starts the far end of a local fetch or push through the shell, and talks to it both ways. */
static int serve_git(const wchar_t *script)
{
    wchar_t *command = wcsdup(script);
    command[wcslen(L"git")] = L' ';
    for (wchar_t *quote; (quote = wcschr(command, L'\''));)
        *quote = L'"';

    STARTUPINFOW start = {
        .cb = sizeof start,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    DWORD status = 127;
    if (CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) {
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
    }
    return status;
}

int wmain(int count, wchar_t **arguments, wchar_t **variables)
{
    if (count > 2 && (wcsstr(arguments[2], L"git-upload-pack ") == arguments[2] ||
                      wcsstr(arguments[2], L"git-receive-pack ") == arguments[2]))
        return serve_git(arguments[2]);

    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    char *files[] = {new_file(), new_file(), new_file()};
    save_input(files[0]);

    add("/bin/sh");
    add("-c");
    add(LAUNCHER);
    add("sh");
    add(for_host(utf8(_wgetcwd(NULL, 0))));
    add(for_host(files[0]));
    add(for_host(files[1]));
    add(for_host(files[has_one_output() ? 1 : 2]));
    for (; *variables; variables++)
        add_variable(utf8(*variables));
    add("/bin/sh");
    for (int index = 1; index < count; index++)
        add(for_host(utf8(arguments[index])));

    HostSpawn spawn = (HostSpawn)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
    int status = spawn(words, TRUE);

    remove(files[0]);
    pass_on(files[1], stdout);
    pass_on(files[2], stderr);
    return status;
}

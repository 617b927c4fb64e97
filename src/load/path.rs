//! Relative paths, handled as text. Nothing here reads the file system.

/// Joins a relative `path` to the folder of `file`, and resolves `.` and `..`.
pub fn resolve_relative(file: &str, path: &str) -> String {
    let mut components: Vec<&str> = file.split('/').collect();
    components.pop();
    for component in path.split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|last| *last != "..") => {
                components.pop();
            }
            _ => components.push(component),
        }
    }
    components.join("/")
}

/// Resolves `.` and `..` in a path, and writes it with `/`.
pub fn normalize(path: &str) -> String {
    resolve_relative("", path)
}

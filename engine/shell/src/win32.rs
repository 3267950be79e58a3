//! What only Windows needs.

#![allow(unsafe_code)]

use windows_sys::Win32::{
    System::Console::{ATTACH_PARENT_PROCESS, AttachConsole},
    UI::{
        Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW},
        WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW},
    },
};
use winit::{
    platform::windows::WindowExtWindows,
    window::{Icon, Window},
};

/// egui sets only the small one, in the title bar.
pub(crate) fn set_taskbar_icon(window: &Window, commands: &[egui::ViewportCommand]) {
    for command in commands {
        if let egui::ViewportCommand::Icon(Some(icon)) = command {
            window
                .set_taskbar_icon(Icon::from_rgba(icon.rgba.clone(), icon.width, icon.height).ok());
        }
    }
}

pub(crate) fn attach_console() {
    // SAFETY: It takes no pointer, and only fails where the parent has no console.
    unsafe { AttachConsole(ATTACH_PARENT_PROCESS) };
}

pub(crate) fn show_error(title: &str, text: &str) {
    let [title, text] = [title, text].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
    // SAFETY: Both strings end in a zero and outlive the call, and the dialog needs no owner.
    unsafe {
        MessageBoxW(
            std::ptr::null_mut(),
            text.as_ptr(),
            title.as_ptr(),
            MB_ICONERROR | MB_SETFOREGROUND,
        )
    };
}

/// What the key with a scan code types, in the user's layout.
pub(crate) fn character_at(code: u8) -> Option<char> {
    // SAFETY: It takes no pointer, and gives 0 for what it does not know.
    let mapped =
        unsafe { MapVirtualKeyW(MapVirtualKeyW(code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
    // The top bit marks a dead key.
    char::from_u32(mapped & 0xffff)
}

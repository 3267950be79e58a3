//! A real X window, with the driver's rarer results injected.

#[path = "../../../../tests/support/xvfb.rs"]
mod xvfb;

use std::{ffi::CString, num::NonZeroU32, ptr::NonNull, rc::Rc};

use ash::vk;
use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle, XcbDisplayHandle,
    XcbWindowHandle,
};
use x11rb::{
    connection::Connection,
    protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, WindowClass},
    xcb_ffi::XCBConnection,
};

use crate::{Attachment, Gpu, Options, Pass, Surface};

struct Window {
    connection: XCBConnection,
    id: u32,
    _server: xvfb::Xvfb,
}

impl HasDisplayHandle for Window {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        let raw = XcbDisplayHandle::new(NonNull::new(self.connection.get_raw_xcb_connection()), 0);
        // SAFETY: The connection lives as long as `self`.
        Ok(unsafe { DisplayHandle::borrow_raw(raw.into()) })
    }
}

impl HasWindowHandle for Window {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        // SAFETY: The window lives as long as the connection.
        Ok(unsafe {
            WindowHandle::borrow_raw(XcbWindowHandle::new(NonZeroU32::new(self.id).unwrap()).into())
        })
    }
}

struct Fixture {
    surface: Surface,
    gpu: Gpu,
    window: Rc<Window>,
}

impl Fixture {
    fn new() -> Self {
        let server = xvfb::Xvfb::start();
        let (connection, _) =
            XCBConnection::connect(Some(&CString::new(server.display.clone()).unwrap())).unwrap();
        let (id, root) = (connection.generate_id().unwrap(), connection.setup().roots[0].root);
        connection
            .create_window(
                0,
                id,
                root,
                0,
                0,
                64,
                64,
                0,
                WindowClass::INPUT_OUTPUT,
                0,
                &Default::default(),
            )
            .unwrap();
        connection.map_window(id).unwrap().check().unwrap();
        let window = Rc::new(Window { connection, id, _server: server });
        let (gpu, surface) =
            Surface::open(window.clone(), &Options { validation: true, ..Options::from_env() })
                .unwrap();
        Self { surface, gpu, window }
    }

    fn fill(&mut self, side: u32, color: [f32; 4]) -> bool {
        let clear = |frame: &mut crate::Frame, image: &crate::Image| {
            frame.pass(
                &Pass { name: "fill", writes: &[Attachment::Clear(image, color)], reads: &[] },
                |_| Ok(()),
            )
        };
        self.surface.show(&mut self.gpu, [side; 2], clear).unwrap()
    }

    /// Checks that frames reach the window's far corner.
    fn assert_shows(&mut self, side: u32) {
        for (color, blue_green_red) in
            [([1.0, 0.0, 0.0, 1.0], [0, 0, 255]), ([0.0, 1.0, 0.0, 1.0], [0, 255, 0])]
        {
            assert!((0..8).all(|_| self.fill(side, color)));
            let (Window { connection, id, .. }, corner) = (&*self.window, side as i16 - 1);
            let pixel = connection
                .get_image(ImageFormat::Z_PIXMAP, *id, corner, corner, 1, 1, !0)
                .unwrap()
                .reply()
                .unwrap();
            assert_eq!(pixel.data[..3], blue_green_red);
        }
    }
}

#[test]
fn it_survives_resizing_and_having_no_area() {
    let mut fixture = Fixture::new();
    for side in [200, 1, 90] {
        let size = ConfigureWindowAux::new().width(side).height(side);
        fixture
            .window
            .connection
            .configure_window(fixture.window.id, &size)
            .unwrap()
            .check()
            .unwrap();
        fixture.assert_shows(side);
        assert!(!fixture.fill(0, [0.0; 4]));
    }
    for (vsync, low_latency) in [(false, false), (true, true)] {
        fixture.surface.presentation =
            crate::Presentation { vsync, low_latency, ..Default::default() };
        fixture.assert_shows(90);
    }
    assert_eq!((fixture.gpu.device().counters().idle_waits, fixture.surface.retired.len()), (0, 0));
    drop(fixture);
    assert!(!crate::validation_failed());
}

#[test]
fn it_recovers_from_an_outdated_swapchain_and_a_lost_surface() {
    let mut fixture = Fixture::new();
    for fault in [vk::Result::ERROR_OUT_OF_DATE_KHR, vk::Result::ERROR_SURFACE_LOST_KHR] {
        for when in [0, 1] {
            fixture.surface.faults[when] = Some(fault);
            assert!(!fixture.fill(64, [0.0; 4]));
            assert!(fixture.surface.swapchain.as_ref().is_none_or(|it| it.is_stale));
            assert_eq!(fixture.surface.raw.is_none(), fault == vk::Result::ERROR_SURFACE_LOST_KHR);
            fixture.assert_shows(64);
        }
    }
    drop(fixture);
    assert!(!crate::validation_failed());
}

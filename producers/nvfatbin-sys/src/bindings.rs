pub const NVFATBIN_SUCCESS: nvFatbinResult = 0;
pub type nvFatbinResult = u32;
pub type nvFatbinHandle = *mut u8;
pub struct NvFatbin { l: libloading::Library,
pub nvFatbinCreate: Result<unsafe extern "C" fn(*mut nvFatbinHandle,*mut *const ::std::ffi::c_char,usize) -> u32, libloading::Error>,
pub nvFatbinDestroy: Result<unsafe extern "C" fn(*mut nvFatbinHandle) -> u32, libloading::Error>,
pub nvFatbinAddPTX: Result<unsafe extern "C" fn(nvFatbinHandle,*const ::std::ffi::c_char,usize,*const ::std::ffi::c_char,*const ::std::ffi::c_char,*const ::std::ffi::c_char) -> u32, libloading::Error>,
pub nvFatbinAddCubin: Result<unsafe extern "C" fn(nvFatbinHandle,*const ::std::ffi::c_void,usize,*const ::std::ffi::c_char,*const ::std::ffi::c_char) -> u32, libloading::Error>,
pub nvFatbinAddLTOIR: Result<unsafe extern "C" fn(nvFatbinHandle,*const ::std::ffi::c_void,usize,*const ::std::ffi::c_char,*const ::std::ffi::c_char,*const ::std::ffi::c_char) -> u32, libloading::Error>,
pub nvFatbinAddReloc: Result<unsafe extern "C" fn(nvFatbinHandle,*const ::std::ffi::c_void,usize) -> u32, libloading::Error>,
pub nvFatbinAddTileIR: Result<unsafe extern "C" fn(nvFatbinHandle,*const ::std::ffi::c_void,usize,*const ::std::ffi::c_char,*const ::std::ffi::c_char) -> u32, libloading::Error>,
pub nvFatbinSize: Result<unsafe extern "C" fn(nvFatbinHandle,*mut usize) -> u32, libloading::Error>,
pub nvFatbinGet: Result<unsafe extern "C" fn(nvFatbinHandle,*mut ::std::ffi::c_void) -> u32, libloading::Error>,
}
impl NvFatbin { pub unsafe fn new(p: &std::path::Path) -> Result<Self, libloading::Error> { let l = libloading::Library::new(p)?; Ok(Self {
nvFatbinCreate: l.get("nvFatbinCreate").map(|s| *s),
nvFatbinDestroy: l.get("nvFatbinDestroy").map(|s| *s),
nvFatbinAddPTX: l.get("nvFatbinAddPTX").map(|s| *s),
nvFatbinAddCubin: l.get("nvFatbinAddCubin").map(|s| *s),
nvFatbinAddLTOIR: l.get("nvFatbinAddLTOIR").map(|s| *s),
nvFatbinAddReloc: l.get("nvFatbinAddReloc").map(|s| *s),
nvFatbinAddTileIR: l.get("nvFatbinAddTileIR").map(|s| *s),
nvFatbinSize: l.get("nvFatbinSize").map(|s| *s),
nvFatbinGet: l.get("nvFatbinGet").map(|s| *s),
l }) }
pub unsafe fn nvFatbinGetErrorString(&self, r: u32) -> *const ::std::ffi::c_char { self.l.get::<unsafe extern "C" fn(u32) -> *const ::std::ffi::c_char>("nvFatbinGetErrorString").unwrap()(r) } }

package awake

import (
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

const continuous, systemRequired = 0x80000000, 0x1

var (
	kernel      = windows.NewLazySystemDLL("kernel32.dll")
	setState    = kernel.NewProc("SetThreadExecutionState")
	powerStatus = kernel.NewProc("GetSystemPowerStatus")
)

type win32 struct{}

func thisSystem() system { return win32{} }

func (win32) onBattery() bool {
	var status struct {
		line, _, _, _ byte
		_, _          uint32
	}
	ok, _, _ := powerStatus.Call(uintptr(unsafe.Pointer(&status)))
	return ok != 0 && status.line == 0
}

func (win32) ways() []way { return []way{holdThread} }

// thread stands for the one that has made the request, which is that thread's alone.
type thread chan struct{}

func holdThread() (request, error) {
	release, result := make(thread), make(chan error)
	go func() {
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if before, _, err := setState.Call(continuous | systemRequired); before == 0 {
			result <- err
			return
		}
		result <- nil
		<-release
		_, _, _ = setState.Call(continuous)
	}()
	if err := <-result; err != nil {
		return nil, err
	}
	return release, nil
}

func (thread) lost() error { return nil }

func (t thread) end() { close(t) }

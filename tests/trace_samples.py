"""Made-up rows in each public format, with every quirk and every reason to skip one."""


def job(number, submit, run, allocated, used_kb=-1, requested=-1, requested_kb=-1):
    return f"  {number}\t{submit} -1  {run} {allocated} -1 {used_kb} {requested} -1 {requested_kb} 0{' -1' * 7}\n"


def event(seconds, job, index, kind, needs="0.5,0.25,0.125"):
    return f"{seconds if seconds > 2**62 else seconds * 10**6},,{job},{index},,{kind},user=,0,2,{needs},\n"


SAMPLES = {
    "swf": "; MaxJobs: 99\n;\n"
    + job(1, 5, -1, -1)
    + job(2, 12, 1.5, 4, used_kb=2**18, requested=8)
    + "\n"
    + job(3, 10, 0, -1, used_kb=1, requested=2, requested_kb=2**20)
    + job(4, 11, 7, 0)
    + job(5, 12, 2, 1)
    + job(6, -1, 2, 1),
    "alibaba-2023": "name,cpu_milli,memory_mib,num_gpu,gpu_spec,pod_phase,creation_time,deletion_time,scheduled_time\n"
    "late,1500,512,1,V100|P100,Failed,30,50,45\n"
    "pending,1000,0,0,,Pending,1,9,\n"
    "early,4000,2048,0,,Running,20,24,20\n"
    "backwards,1000,0,0,,Running,2,3,4\n"
    "endless,1000,0,0,,Running,2,,4\n",
    "alibaba-2018": "M1,1.0,j_1,1,Terminated,107,109,50,25\n"
    "R2_1,9,j_1,1,Running,1,0,,\n"
    "M1,1,j_2,1,Terminated,100,100,200,100\n"
    "M1,1,j_3,1,Terminated,0,5,,\n"
    "M1,1,j_4,1,Terminated,3,5,100,101\n"
    "M1,1,j_5,1,Terminated,0,5,100,1\n"
    "M1,1,j_6,1,Terminated,6,5,100,1\n",
    "google-2011": event(0, 1, 0, 0)
    + event(601, 1, 0, 1)
    + event(602, 1, 0, 4)
    + event(602, 2, 0, 4)
    + event(603, 7, 1, 4)  # before its submit, so it does not count
    + event(603, 7, 1, 0, ",,")
    + event(603, 7, 0, 0)
    + event(604, 7, 1, 1, "1,1,1")
    + event(605, 7, 1, 2)
    + event(605, 7, 1, 0)
    + event(606, 7, 1, 1)
    + event(606, 7, 0, 1, "0,0,0")
    + event(607, 7, 0, 4)
    + event(609, 7, 1, 4)
    + event(610, 7, 1, 0)
    + event(611, 7, 1, 1, "1,1,1")
    + event(612, 7, 1, 4)
    + event(613, 3, 0, 0)
    + event(613, 4, 0, 0)
    + event(613, 5, 0, 0)
    + event(613, 6, 0, 0)
    + event(614, 4, 0, 1)
    + event(614, 5, 0, 1, "0.5,,0.5")
    + event(615, 5, 0, 4)
    + event(615, 6, 0, 4)
    + event(2**63 - 1, 4, 0, 4),
    "azure-functions-2021": "app,func,end_timestamp,duration\na,f,10.5,8\na,g,3,0\nb,f,,1\nb,f,9,\nb,f,9,-1\n",
}
